import json
import os
import re
import sys
import tarfile
from pathlib import Path

import pytest
from conftest import ROOT, run

ACORN = ROOT / "examples/acorn.rle"


def check_command(program):
    assert json.loads(run(program, "run", ACORN, "-n", 5206, "--json"))["population"] == 633


def check_example(program, **options):
    assert "Gen=5206\nx = 2325, y = 2497" in run(program, **options)


def needs(binary):
    return re.findall(r"NEEDED +(\S+)", run("objdump", "-p", binary))


def exports(library):
    return set(run("nm", "-D", "--defined-only", "--format=just-symbols", library).split())


def test_command(prefix):
    check_command(prefix / "bin/vivace")


def test_the_shared_library_exports_the_header_and_no_more(prefix):
    header = (prefix / "include/vivace.h").read_text()
    declared = set(re.findall(r"^VIVACE_API[^(]*?(\w+)\(", header, re.MULTILINE))
    assert exports(prefix / "lib/libvivace.so") == declared


def test_pkg_config(prefix, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    source = ROOT / "examples/acorn.c"
    run("cc", source, *run("pkg-config", "--cflags", "--libs", "vivace").split(), "-o", "shared")
    assert any(re.fullmatch(r"libvivace\.so\.[\d.]+", name) for name in needs("shared"))
    check_example("./shared", env={"LD_LIBRARY_PATH": prefix / "lib"})
    flags = run("pkg-config", "--static", "--cflags", "--libs", "vivace")
    run("cc", source, *flags.replace("-lvivace", "-l:libvivace.a").split(), "-o", "static")
    check_example("./static")


def test_find_package(prefix):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.18)
        project(user C)
        find_package(vivace 0.1 REQUIRED)
        foreach(kind vivace static)
          add_executable(${{kind}} "{ROOT}/examples/acorn.c")
          target_link_libraries(${{kind}} vivace::${{kind}})
        endforeach()""")
    run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    for kind in ("vivace", "static"):
        check_example(f"out/{kind}")
        assert ("libvivace" in str(needs(f"out/{kind}"))) == (kind == "vivace")


def test_deb():
    run("make", "-C", ROOT, "package")
    (deb,) = (ROOT / "build").glob("*.deb")
    run("apt-get", "install", "--simulate", deb)
    run("dpkg", "-x", deb, "root")
    check_command("root/usr/bin/vivace")
    assert Path("root/usr/share/zsh/vendor-completions/_vivace").exists()
    depends = re.findall(r"(?:^|, |\| )([\w.+-]+)", run("dpkg", "-f", deb, "Depends"))
    provided = run("dpkg", "-L", *depends)
    for binary in [*Path("root/usr/bin").iterdir(), *Path("root").rglob("libvivace.so")]:
        assert [name for name in needs(binary) if f"/{name}\n" not in provided] == []


def pip_installs(source):
    """Into a new environment without NumPy, with no index and with build isolation."""
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "--no-index", "--no-cache-dir", source)
    script = "import sys, vivace; u = vivace.load(sys.argv[1]); u.advance(5206); print(u)"
    assert "population 633" in run("env/bin/python", "-c", script, ACORN)
    (package,) = Path("env").glob("lib/*/site-packages/vivace")
    assert (package / "py.typed").exists()
    assert exports(package / "_core.abi3.so") == {"PyInit__core"}
    assert not re.search("vivace|python|popt|jansson", str(needs(package / "_core.abi3.so")))


def test_wheel():
    setting = f"--config-settings=build-dir={ROOT}/build"
    run(sys.executable, "-m", "pip", "wheel", "--no-index", "--no-cache-dir", setting, ROOT)
    (wheel,) = Path().glob("vivace-*-cp311-abi3-*.whl")
    pip_installs(wheel)


def test_git_clone_of_the_source_distribution(monkeypatch):
    """One build shows both that pip builds from git and that the sdist lacks nothing."""
    script = f"import cmake_backend; print(cmake_backend.build_sdist({os.getcwd()!r}))"
    environment = {"PYTHONPATH": ROOT / "python/backend"}
    name = run(sys.executable, "-B", "-c", script, cwd=ROOT, env=environment).strip()
    with tarfile.open(name) as archive:
        archive.extractall()
    clone = Path(name.removesuffix(".tar.gz")).resolve()
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Sources"]):
        run(*git, *words)
    monkeypatch.setenv("CMAKE_ARGS", "-DVIVACE_CUDA=OFF")
    pip_installs(f"git+file://{clone}")


@pytest.fixture(scope="session")
def options(prefix):
    """Each command's long options, by --help."""
    program = prefix / "bin/vivace"
    commands = re.findall(r"^  vivace (\w+)", run(program, "--help"), re.MULTILINE)
    pattern = r"^  (?:-\w,|   ) (--[\w-]+)"
    return {c: set(re.findall(pattern, run(program, c, "--help"), re.MULTILINE)) for c in commands}


def test_man_page(prefix, options):
    page = prefix / "share/man/man1/vivace.1.gz"
    text = run("sh", "-c", 'man --warnings -l "$0" 2>&1', page)
    assert "warning" not in text
    for command, names in options.items():
        assert f"vivace {command}" in text
        assert names <= set(re.findall(r"--[\w-]+", text))


BASH = """. "$0/bash-completion/completions/vivace"; read -ra COMP_WORDS <<< "$1"
[[ $1 != *' ' ]] || COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_vivace vivace "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\\n' "${COMPREPLY[@]}" """
FISH = "source $argv[1]/fish/vendor_completions.d/vivace.fish; complete -C $argv[2] | cut -f 1"
# zsh completes only on a terminal. This one prints each match in place of offering it.
ZSH = """zmodload zsh/zpty; zpty z zsh -fi
zpty -w z "fpath=($0/zsh/site-functions \\$fpath); autoload compinit; compinit -uD"
zpty -w z 'compadd() { (( ${@[(I)-[OAD]]} )) || { local -a m; builtin compadd -O m "$@"
print -rl -- $m >>matches }; builtin compadd "$@" }; comppostfuncs=(exit)'
: >matches; zpty -w -n z "$1"$'\\t'; while zpty -r z line; do :; done; cat matches"""


@pytest.mark.parametrize("shell", ["bash", "fish", "zsh"])
def test_completions(prefix, options, shell):
    script = {"bash": BASH, "fish": FISH, "zsh": ZSH}[shell]

    def complete(line):
        environment = {"HOME": os.getcwd(), "PATH": f"{prefix}/bin:/usr/bin:/bin"}
        return set(
            run(shell, "-c", script, prefix / "share", line, env=environment, timeout=60).split()
        )

    assert complete("vivace ") - {"--help", "--version"} == set(options)
    for command, names in options.items():
        assert complete(f"vivace {command} --") == names
    assert complete("vivace run x.rle -e t") == {"tiles", "triplets"}
    assert complete("vivace run --simd avx") == {"avx2", "avx512"}
