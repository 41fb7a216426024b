"""An exact and fast Game of Life engine.

>>> import vivace
>>> u = vivace.parse("b2o$2o$bo!")
>>> u.advance(1103)
>>> u.population
116
"""

from ._arguments import Options, PictureOptions
from ._core import ENGINES, SYMMETRIES, VERSION
from ._errors import (
    ArgumentError,
    CancelledError,
    Error,
    FileError,
    InputError,
    MissingFileError,
    OutOfMemoryError,
    TooLargeError,
    UnsupportedError,
)
from ._functions import census, evolve, from_numpy, load, parse, soup
from ._results import Box, Census, Identity, Settlement
from ._universe import Universe

__version__ = VERSION
__all__ = [
    "ArgumentError",
    "Box",
    "CancelledError",
    "Census",
    "ENGINES",
    "Error",
    "FileError",
    "Identity",
    "InputError",
    "MissingFileError",
    "Options",
    "OutOfMemoryError",
    "PictureOptions",
    "SYMMETRIES",
    "Settlement",
    "TooLargeError",
    "Universe",
    "UnsupportedError",
    "census",
    "evolve",
    "from_numpy",
    "load",
    "parse",
    "soup",
]
