"""An exception for each status of the library."""

import errno
import os


class Error(Exception):
    """A failure that the library reported, with its message."""


class ArgumentError(Error, ValueError):
    """The call itself is wrong, such as an unknown engine or an impossible state."""


class InputError(Error, ValueError):
    """A pattern or rule cannot be read for certain."""


class UnsupportedError(Error, ValueError):
    """Well formed, but not something that this engine or format can do."""


class TooLargeError(Error, OverflowError):
    """Past a documented limit."""


class OutOfMemoryError(Error, MemoryError):
    """The memory budget or the system ran out."""


class FileError(Error, OSError):
    """A file or device failed."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder does not exist."""


class CancelledError(Error):
    """Universe.cancel() stopped the call, or Ctrl-C did and its handler raised nothing."""


_BY_STATUS = (
    Error,
    ArgumentError,
    InputError,
    UnsupportedError,
    TooLargeError,
    OutOfMemoryError,
    FileError,
    CancelledError,
)


def failure(status: int, message: bytes) -> Error:
    text = message.decode(errors="backslashreplace")
    if _BY_STATUS[status] is FileError and text.endswith(os.strerror(errno.ENOENT)):
        return MissingFileError(text)
    return _BY_STATUS[status](text)
