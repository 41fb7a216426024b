"""What the library's measures and analyses return."""

from collections import Counter
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle of cells. x grows rightwards and y downwards."""

    x: int
    y: int
    width: int
    height: int


class Identity(NamedTuple):
    """What a pattern is. What does not apply is 0 or None."""

    kind: str  # "still life", "oscillator", "spaceship", "gun", "dies out", "unknown", ...
    period: int
    dx: int  # in a period
    dy: int
    apgcode: str | None
    name: str | None  # the common one, in Life
    speed: str | None
    onset: int  # generations until it is periodic or dead, or its growth is
    growth: int  # cells gained in a period
    min_population: int
    max_population: int
    heat: float  # cells that change in a generation, on average
    min_rule: str | None  # the range of rules in which it does the same
    max_rule: str | None
    min_isotropic_rule: str | None
    max_isotropic_rule: str | None
    reason: str | None  # why the kind is unknown


class Settlement(NamedTuple):
    """What a pattern leaves behind. Objects are keyed by apgcode."""

    settled: bool
    lifespan: int  # if not settled, the generations that were run
    population: int  # at that generation
    reason: str | None  # why it has not settled
    objects: Counter[str]
    names: dict[str, str]  # for the objects that have a common one


class Census(NamedTuple):
    """What some soups leave behind. Objects are keyed by apgcode, and soups by index."""

    rule: str
    symmetry: str
    seed: str
    soups: int
    unsettled: int
    longest: dict[int, int]  # the lifespans of the longest-lived soups
    objects: Counter[str]
    names: dict[str, str]  # for the objects that have a common one
    samples: dict[str, list[int]]  # the first soups that have each object


def counts_and_names(
    tallies: list[tuple[str, str | None, int, list[int]]],
) -> tuple[Counter[str], dict[str, str]]:
    counts = Counter({code: count for code, _, count, _ in tallies})
    return counts, {code: name for code, name, _, _ in tallies if name}
