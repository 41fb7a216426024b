"""Python's ways of saying things, in the forms that _core takes."""

from __future__ import annotations

import operator
import os
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, TypeGuard

from ._errors import ArgumentError
from ._results import Box

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Rect = tuple[int, int, int, int]


class Options(TypedDict, total=False):
    """How a universe runs. No option changes a result."""

    engine: str  # "auto", or one of vivace.ENGINES
    threads: int  # at most; 0 means the cores available
    memory: int  # the budget in bytes; 0 means a safe share of the machine's
    simd: Literal["best", "baseline", "avx2", "avx512"]
    rules_dir: Path | None  # where .rule files are


class PictureOptions(TypedDict, total=False):
    """How a universe is drawn. 0 and None are the defaults."""

    area: Rect | None
    width: int  # in pixels
    height: int
    cell_size: int
    lines: bool | None
    theme: Literal["dark", "light"]
    colours: Sequence[int]  # 0xRRGGBB for the first states
    generations: int  # for a GIF
    step: int
    frames_per_second: float


def choose(what: str, value: object, *choices: object) -> int:
    """The number of a choice, given in the order of the library's enumeration."""
    if value not in choices:
        raise ArgumentError(f"{what} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def option_values(
    *,
    engine: str = "auto",
    threads: int = 0,
    memory: int = 0,
    simd: str = "best",
    rules_dir: Path | None = None,
) -> tuple[str, int, int, int, bytes | None]:
    level = choose("simd", simd, "best", "baseline", "avx2", "avx512")
    return engine, threads, memory, level, None if rules_dir is None else os.fsencode(rules_dir)


def picture_request(
    *,
    area: Rect | None = None,
    width: int = 0,
    height: int = 0,
    cell_size: int = 0,
    lines: bool | None = None,
    theme: str = "dark",
    colours: Sequence[int] = (),
    generations: int = 0,
    step: int = 0,
    frames_per_second: float = 0,
) -> tuple[object, ...]:
    look = choose("lines", lines, None, True, False), choose("theme", theme, "dark", "light")
    timing = generations, step, frames_per_second
    return area, width, height, cell_size, *look, array("I", colours), *timing


def _span(index: int | slice) -> tuple[int, int]:
    if not isinstance(index, slice):
        return operator.index(index), 1
    if index.step not in (None, 1):
        raise ArgumentError("a slice of a universe takes no step")
    start = -(2**63) if index.start is None else operator.index(index.start)
    stop = 2**63 - 1 if index.stop is None else operator.index(index.stop)
    return start, max(stop - start, 0)


def is_cell(key: object) -> TypeGuard[tuple[int, int]]:
    """Whether a key is u[x, y], and not u[left:right, top:bottom]."""
    if not isinstance(key, tuple) or len(key) != 2:
        raise TypeError("index a universe as u[x, y] or u[left:right, top:bottom]")
    return type(key[0]) is not slice and type(key[1]) is not slice


def box_of(key: tuple[int | slice, int | slice]) -> Box:
    """The cells that a key of either kind stands for."""
    if is_cell(key):
        return Box(*key, 1, 1)
    (x, width), (y, height) = map(_span, key)
    return Box(x, y, width, height)


def states_of(cells: ArrayLike, *axes: str) -> NDArray[np.uint8]:
    """Contiguous bytes, copied only if need be. The library checks them against the rule."""
    import numpy as np

    given = np.asarray(cells)
    if given.dtype.kind not in "biu":
        raise TypeError(f"states are integers or booleans, not {given.dtype}")
    if given.ndim != len(axes):
        raise ArgumentError(f"the array must be {' x '.join(axes)}, but has shape {given.shape}")
    if given.dtype.kind == "b":
        return np.ascontiguousarray(given).view(np.uint8)
    # One pass finds both a negative state and one above 255.
    if given.dtype != np.uint8 and not 0 <= np.bitwise_or.reduce(given, axis=None) <= 255:
        wrong = given.min() if given.min() < 0 else given.max()
        raise ArgumentError(f"state {wrong} is impossible: no rule has states beyond 0 to 255")
    return np.ascontiguousarray(given, dtype=np.uint8)
