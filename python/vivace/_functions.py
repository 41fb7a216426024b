"""Ways to make a universe, and jobs that need none."""

from __future__ import annotations

import operator
import os
from typing import TYPE_CHECKING, Unpack

from . import _core
from ._arguments import Options, Path, states_of
from ._errors import ArgumentError
from ._results import Census, counts_and_names
from ._universe import Universe

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def load(path: Path, rule: str | None = None, **options: Unpack[Options]) -> Universe:
    """Open a pattern file in any format. `rule` is used as if the file had named it."""
    universe = Universe(**options)
    _core.load(universe._handle, os.fsencode(path), rule)
    return universe


def parse(text: str | bytes, rule: str | None = None, **options: Unpack[Options]) -> Universe:
    """Read what a pattern file would hold, or an apgcode."""
    universe = Universe(**options)
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    _core.load_memory(universe._handle, data, rule)
    return universe


def from_numpy(
    array: ArrayLike,
    rule: str | None = None,
    *,
    at: tuple[int, int] | None = None,
    **options: Unpack[Options],
) -> Universe:
    """Take the states array[y, x]. The first is `at`, or at the grid's corner, or at (0, 0)."""
    states = states_of(array, "height", "width")
    universe = Universe(rule, **options)
    x, y = (universe.grid or (0, 0))[:2] if at is None else at
    _core.set_cells(universe._handle, (x, y, states.shape[1], states.shape[0]), states)
    return universe


def soup(
    name: str, symmetry: str = "C1", rule: str | None = None, **options: Unpack[Options]
) -> Universe:
    """Catagolue's soup of this name, which is a census's seed followed by an index."""
    universe = Universe(rule, **options)
    _core.load_soup(universe._handle, name, symmetry)
    return universe


def evolve(
    array: ArrayLike,
    generations: int,
    rule: str | None = None,
    *,
    wrap: bool = True,
    every_generation: bool = False,
    **options: Unpack[Options],
) -> NDArray[np.uint8]:
    """Advance an N x H x W stack of tori or, without `wrap`, of bounded planes.

    A rule that names its own grid overrides `wrap`. The result is N x H x W, or with
    `every_generation` N x (generations + 1) x H x W.
    """
    import numpy as np

    grids = states_of(array, "N", "height", "width")
    count, height, width = grids.shape
    if not height or not width:
        raise ArgumentError(f"the grids have no cells: the array has shape {grids.shape}")
    if operator.index(generations) < 0:
        raise ArgumentError("a pattern cannot run backwards")
    universe = Universe(rule, **options)
    if (grid := universe.grid) is None:
        universe.rule += f":{'T' if wrap else 'P'}{width},{height}"
    elif (grid.width, grid.height) != (width, height):
        raise ArgumentError(f"grids {width} wide and {height} high do not fit {universe.rule}")
    frames = [operator.index(generations) + 1] if every_generation else []
    results = np.empty((count, *frames, height, width), np.uint8)
    _core.evolve(universe._handle, grids, count, generations, every_generation, results)
    return results


def census(
    soups: int,
    seed: str = "k_vivace",
    *,
    symmetry: str = "C1",
    rule: str | None = None,
    first: int = 0,
    max_generations: int = 0,
    max_population: int = 0,
    **options: Unpack[Options],
) -> Census:
    """Count the objects that this many of Catagolue's soups settle into, from index `first`."""
    limits = max_generations, max_population
    found = _core.census(Universe(rule, **options)._handle, seed, symmetry, limits, first, soups)
    samples = {code: indices for code, _, _, indices in found[6]}
    return Census(*found[:5], dict(found[5]), *counts_and_names(found[6]), samples)
