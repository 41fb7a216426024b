"""The universe as a Python object."""

from __future__ import annotations

import operator
import os
from functools import cache
from typing import TYPE_CHECKING, Literal, Unpack, overload

from . import _core
from ._arguments import (
    Options,
    Path,
    PictureOptions,
    Rect,
    box_of,
    choose,
    is_cell,
    option_values,
    picture_request,
    states_of,
)
from ._errors import ArgumentError
from ._results import Box, Identity, Settlement, counts_and_names

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# Values of vivace_turn.
_ROTATIONS = (0, 5, 3, 6)
_FLIPS = {"x": 1, "y": 2, "diagonal": 4, "antidiagonal": 7}

Mirror = Literal["x", "y", "diagonal", "antidiagonal"]


@cache
def _change_type() -> np.dtype[np.void]:
    """The layout of vivace_change."""
    import numpy as np

    return np.dtype([("x", "i8"), ("y", "i8"), ("before", "u1"), ("after", "u1")], align=True)


class Universe:
    """A pattern with its rule and generation. Without arguments, an empty one under Life."""

    __slots__ = ("__weakref__", "_handle", "_options")

    def __init__(self, rule: str | None = None, **options: Unpack[Options]) -> None:
        self._handle = _core.create()
        self._options: Options = {}
        self.configure(**options)
        if rule is not None:
            self.rule = rule

    def configure(self, **options: Unpack[Options]) -> None:
        """Change these options, and keep the others."""
        merged = self._options.copy()
        merged.update(options)
        _core.configure(self._handle, *option_values(**merged))
        self._options = merged

    # ---- Time

    def advance(self, generations: int = 1) -> None:
        """Advance exactly this far. After an exception, `generation` tells how far it came."""
        _core.advance(self._handle, generations)

    def expect(self, generations: float) -> None:
        """Say how far the coming advances will go in all, so that "auto" can choose for them."""
        _core.expect(self._handle, min(generations, 1e100))

    def advance_with_changes(
        self, generations: int = 1, box: Rect | None = None
    ) -> NDArray[np.void]:
        """Advance, and list the cells in `box`, or anywhere, that the last generation changed.

        The array has the fields x, y, before and after, and no set order.
        """
        import numpy as np

        listed = _core.advance_with_changes(self._handle, generations, box)
        return np.frombuffer(listed, _change_type())

    def cancel(self) -> None:
        """Make the call that another thread has in progress raise CancelledError."""
        _core.cancel(self._handle)

    # ---- Measures

    @property
    def generation(self) -> int:
        return _core.generation(self._handle)

    @property
    def population(self) -> int:
        """The cells whose state is not 0."""
        return _core.population(self._handle, False)

    @property
    def live_population(self) -> int:
        """The population without dying cells and marks."""
        return _core.population(self._handle, True)

    @property
    def bbox(self) -> Box | None:
        """The smallest box around the population, or None if there is none."""
        box = _core.bounds(self._handle)
        return Box(*box) if box else None

    @property
    def grid(self) -> Box | None:
        """The cells of a bounded grid, or None on the open plane."""
        box = _core.grid(self._handle)
        return Box(*box) if box else None

    @property
    def rule(self) -> str:
        """The rule and grid in canonical form. It can be set in any notation."""
        return _core.rule(self._handle)

    @rule.setter
    def rule(self, rule: str) -> None:
        _core.set_rule(self._handle, rule)

    @property
    def states(self) -> int:
        """The number of states that the rule has."""
        return _core.states(self._handle)

    @property
    def comments(self) -> bytes:
        """Whole lines in RLE form, such as b"#C text\\n"."""
        return _core.comments(self._handle)

    @comments.setter
    def comments(self, lines: bytes) -> None:
        _core.set_comments(self._handle, lines)

    @property
    def engine(self) -> str:
        """The engine that holds the pattern; it may be "auto" until an advance has chosen one."""
        return _core.engine(self._handle)

    @property
    def memory_used(self) -> int:
        """Bytes that count against the budget."""
        return _core.memory_used(self._handle)

    # ---- Cells

    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, int | slice] | tuple[int, slice]) -> Universe: ...
    def __getitem__(self, key: tuple[int | slice, int | slice]) -> int | Universe:
        """u[x, y] is a state. u[left:right, top:bottom] is a copy of those cells, in place."""
        if is_cell(key):
            return _core.get_cell(self._handle, key)
        return self.copy(box_of(key))

    def __setitem__(self, key: tuple[int | slice, int | slice], cells: int | ArrayLike) -> None:
        """Give the cells one state, or those of an array of height x width."""
        if type(cells) is int and 0 <= cells <= 255 and is_cell(key):
            return _core.set_cell(self._handle, key, cells)
        box = box_of(key)
        states: bytes | NDArray[np.uint8]
        if hasattr(cells, "__len__"):
            states = states_of(cells, "height", "width")
            if states.shape != (box.height, box.width):
                raise ArgumentError(
                    f"the slice needs an array of shape {box.height, box.width}, not {states.shape}"
                )
        elif cells in range(1, 256):
            states = bytes([int(cells)]) * (box.width * box.height)  # type: ignore[arg-type]
        elif cells == 0:
            return _core.clear(self._handle, box)
        else:
            raise ArgumentError(f"state {cells!r} is impossible: states are from 0 to 255")
        _core.set_cells(self._handle, box, states)

    def to_numpy(self, box: Rect | None = None) -> NDArray[np.uint8]:
        """The states as array[y, x]: those in `box`, or else the whole grid, or else `bbox`."""
        import numpy as np

        if box is None:
            grid = self.grid
            box = grid if grid and grid.width and grid.height else self.bbox or (0, 0, 0, 0)
        _, _, width, height = box
        states = np.empty((height, width), np.uint8)
        _core.get_cells(self._handle, box, states)
        return states

    def randomize(self, box: Rect, density: float = 0.5, seed: int = 1) -> None:
        """Fill a box with a soup, which is the same on every machine."""
        _core.randomize(self._handle, box, density, seed)

    def clear(self, box: Rect | None = None) -> None:
        """Make the cells in a box dead, or all cells."""
        _core.clear(self._handle, box)

    # ---- Copying and rearranging

    def copy(self, box: Rect | None = None) -> Universe:
        """An independent universe with the same options, and all cells or those in a box."""
        twin = Universe(**self._options)
        _core.copy(twin._handle, self._handle, box)
        return twin

    def paste(
        self,
        other: Universe,
        dx: int = 0,
        dy: int = 0,
        mode: Literal["over", "toggle", "erase"] = "over",
    ) -> None:
        """Add the other's population, moved by (dx, dy). Its dead cells change nothing."""
        if not isinstance(other, Universe):
            raise TypeError(f"only a universe can be pasted, not {type(other).__name__}")
        number = choose("mode", mode, "over", "toggle", "erase")
        _core.paste(self._handle, other._handle, dx, dy, number)

    def shift(self, dx: int, dy: int) -> None:
        """Move the pattern rightwards and downwards."""
        _core.transform(self._handle, 0, dx, dy)

    def rotate(self, quarter_turns: int = 1) -> None:
        """Turn the pattern clockwise about the cell (0, 0)."""
        if not -4 <= operator.index(quarter_turns) <= 4:  # most likely meant as degrees
            raise ArgumentError(f"quarter turns must be from -4 to 4, not {quarter_turns}")
        _core.transform(self._handle, _ROTATIONS[quarter_turns % 4], 0, 0)

    def flip(self, mirror: Mirror = "x") -> None:
        """Take (x, y) to (-x, y), (x, -y), (y, x) or (-y, -x)."""
        choose("mirror", mirror, *_FLIPS)
        _core.transform(self._handle, _FLIPS[mirror], 0, 0)

    def advanced(self, generations: int = 1) -> Universe:
        """A copy after advance()."""
        twin = self.copy()
        twin.advance(generations)
        return twin

    def shifted(self, dx: int, dy: int) -> Universe:
        """A copy after shift()."""
        twin = self.copy()
        twin.shift(dx, dy)
        return twin

    def rotated(self, quarter_turns: int = 1) -> Universe:
        """A copy after rotate()."""
        twin = self.copy()
        twin.rotate(quarter_turns)
        return twin

    def flipped(self, mirror: Mirror = "x") -> Universe:
        """A copy after flip()."""
        twin = self.copy()
        twin.flip(mirror)
        return twin

    # ---- Analysis

    def identify(
        self, box: Rect | None = None, *, max_generations: int = 0, max_population: int = 0
    ) -> Identity:
        """What the pattern is, or the cells in a box alone. The universe stays as it is."""
        return Identity(*_core.identify(self._handle, box, (max_generations, max_population)))

    def settle(
        self, box: Rect | None = None, *, max_generations: int = 0, max_population: int = 0
    ) -> Settlement:
        """The debris and ships that the pattern ends as. The universe stays as it is."""
        found = _core.settle(self._handle, box, (max_generations, max_population))
        return Settlement(*found[:4], *counts_and_names(found[4]))

    # ---- Files and pictures

    def save(self, path: Path) -> None:
        """Save as .rle, .mc, .cells or .lif, each also with .gz."""
        _core.save(self._handle, os.fsencode(path))

    def to_bytes(self, format: str = "rle") -> bytes:
        """What save() would write for this extension, such as "mc" or "cells.gz"."""
        return _core.save_memory(self._handle, format)

    def to_text(self, format: str = "rle") -> str:
        """The same as a string, which vivace.parse() takes."""
        return self.to_bytes(format).decode(errors="surrogateescape")

    def picture(
        self, format: Literal["png", "gif"] = "png", **options: Unpack[PictureOptions]
    ) -> bytes:
        """A PNG of the pattern, or a GIF of its coming generations."""
        return _core.picture(self._handle, format, picture_request(**options))

    def save_picture(self, path: Path, **options: Unpack[PictureOptions]) -> None:
        """Save picture() as .png or .gif."""
        _core.save_picture(self._handle, os.fsencode(path), picture_request(**options))

    # ---- Python's protocols

    def __eq__(self, other: object) -> bool:
        """The same rule, and the same cells in the same place, at any generation."""
        if not isinstance(other, Universe):
            return NotImplemented
        return _core.equal(self._handle, other._handle)

    def __copy__(self) -> Universe:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Universe:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, Options]:
        return self.to_bytes("mc"), self._options

    def __setstate__(self, state: tuple[bytes, Options]) -> None:
        Universe.__init__(self, **state[1])
        _core.load_memory(self._handle, state[0], None)

    def __repr__(self) -> str:
        # Python refuses to print an int of more than 4300 digits, but not a Decimal.
        from decimal import Decimal

        generation, population = Decimal(self.generation), Decimal(self.population)
        return f"<Universe {self.rule}, generation {generation}, population {population}>"

    def _repr_png_(self) -> bytes:
        return self.picture(width=400, height=400)
