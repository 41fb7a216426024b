"""A PEP 517 back end that runs CMake and zips what it leaves in python/vivace.

It has no requirements, so that pip can build without a network. The setting `build-dir` names a
CMake folder to reuse, and CMAKE_ARGS in the environment holds further options.
"""

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

Settings = dict[str, str] | None

PROJECT = tomllib.loads(Path("pyproject.toml").read_text())["project"]
VERSION = re.findall(r'VIVACE_VERSION "(.*)"', Path("include/vivace.h").read_text())[0]
STEM = f"{PROJECT['name']}-{VERSION}"
TAG = "cp311-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
SOURCES = ["CMakeLists.txt", "pyproject.toml", "cmake", "include", "python", "src"]


def metadata() -> bytes:
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {PROJECT['name']}",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        f"License-Expression: {PROJECT['license']}",
        *(f"License-File: {name}" for name in PROJECT["license-files"]),
        f"Requires-Python: {PROJECT['requires-python']}",
        "Description-Content-Type: text/markdown",
    ]
    for extra, needs in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "\n".join([*lines, "", ""]).encode() + Path(PROJECT["readme"]).read_bytes()


def compile_package(folder: str, *options: str) -> dict[str, bytes]:
    options += tuple(shlex.split(os.environ.get("CMAKE_ARGS", "")))
    if subprocess.run(["cmake", "-S", ".", "-B", folder, *options], check=False).returncode:
        raise SystemExit("vivace needs a C compiler and some libraries: see docs/install.md")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    subprocess.run(["cmake", "--build", folder, "-j", jobs, "-t", "python-package"], check=True)
    files = sorted(Path(folder, "python", "vivace").iterdir())
    return {f"vivace/{path.name}": path.read_bytes() for path in files if path.is_file()}


def record(files: dict[str, bytes], own_name: str) -> bytes:
    lines = []
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(data)}\n")
    return "".join([*lines, f"{own_name},,\n"]).encode()


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    # One that pip installed cannot run in the isolated environment.
    found = shutil.which("cmake") and subprocess.run(["cmake", "--version"], check=False)
    return [] if found and found.returncode == 0 else ["cmake>=3.18"]


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_bytes(metadata())
    return folder.name


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    if config_settings and "build-dir" in config_settings:
        files = compile_package(config_settings["build-dir"])
    else:
        headers = f"-DVIVACE_PYTHON_HEADERS={sysconfig.get_path('include')}"
        with tempfile.TemporaryDirectory() as folder:
            files = compile_package(folder, "-DVIVACE_ONLY_PYTHON=ON", headers)
    info = f"{STEM}.dist-info"
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: {__name__}\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    for name in PROJECT["license-files"]:
        files[f"{info}/licenses/{name}"] = Path(name).read_bytes()
    files[f"{info}/RECORD"] = record(files, f"{info}/RECORD")
    path = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # undated, so that equal builds give equal wheels
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    path = Path(sdist_directory, f"{STEM}.tar.gz")
    with tarfile.open(path, "w:gz") as archive, tempfile.TemporaryDirectory() as folder:
        for name in [*SOURCES, PROJECT["readme"], *PROJECT["license-files"]]:
            archive.add(name, f"{STEM}/{name}", filter=without_caches)
        Path(folder, "PKG-INFO").write_bytes(metadata())
        archive.add(Path(folder, "PKG-INFO"), f"{STEM}/PKG-INFO")
    return path.name


def without_caches(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    return None if entry.name.endswith("__pycache__") else entry
