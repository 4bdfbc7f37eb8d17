"""The exceptions. Where Python has one for the same fault, Touchup's derives from that too."""

import errno
import re


class Error(Exception):
    """The base of all that Touchup raises. A call that raises has changed nothing."""

    status: str | None = None
    """The C status, such as "TOUCHUP_STATUS_IO", if it was the library that refused."""


class ArgumentError(Error, ValueError):
    """A value is NaN, out of range, or makes no sense in this call."""


class ArgumentTypeError(Error, TypeError):
    """An argument has the wrong type."""


class AssignmentError(Error, AttributeError):
    """An attribute that was assigned does not exist, or is read-only."""


class ShapeError(ArgumentError):
    """An array or a sequence has the wrong shape or length."""


class OwnerError(ArgumentError):
    """An object belongs to another renderer or canvas."""


class LimitError(ArgumentError):
    """A size or count is beyond what Touchup or the device can take."""


class DataError(ArgumentError):
    """Text or encoded data is malformed."""


class FontError(DataError):
    """The data is not a font that Touchup can read."""


class ClosedError(Error, ValueError):
    """An object has been closed, or a chunk removed."""


class ForkError(Error, RuntimeError):
    """A renderer, or something made by one, is used in a child of the process that opened it."""


class NoDeviceError(Error, RuntimeError):
    """The back end that was asked for has no device."""


class DeviceLostError(Error, RuntimeError):
    """The GPU was reset or removed."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory ran out."""


class WaitTimeoutError(Error, TimeoutError):
    """A wait ran out of time."""


class CancelledError(Error, RuntimeError):
    """`Renderer.cancel` stopped a render. Its damage is still pending."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file, or the folder for one, does not exist."""


class DependencyError(Error, ImportError):
    """The native library, or a package that this call needs, cannot be loaded."""


class VersionError(Error, RuntimeError):
    """The package or its input is of a version that the native library cannot serve."""


class UnsupportedError(Error, NotImplementedError):
    """This build of the library, or this device, cannot do it."""


class WindowLostError(Error, RuntimeError):
    """A target's window is gone."""


class InternalError(Error, RuntimeError):
    """A bug in Touchup. Please report the message."""


class MissingGlyphWarning(UserWarning):
    """`Scene.text`, `Scene.stroke_text` or `Scene.paragraph` drew boxes for characters that no font has."""


class SvgWarning(UserWarning):
    """`Scene.from_svg` left something out, or drew it otherwise than the document asks."""


BY_STATUS: dict[str, type[Error]] = {
    "TOUCHUP_STATUS_INVALID_ARGUMENT": ArgumentError,
    "TOUCHUP_STATUS_NULL_POINTER": ArgumentError,
    "TOUCHUP_STATUS_NULL_HANDLE": ArgumentError,
    "TOUCHUP_STATUS_STALE_HANDLE": ClosedError,
    "TOUCHUP_STATUS_WRONG_KIND": ArgumentTypeError,
    "TOUCHUP_STATUS_WRONG_OWNER": OwnerError,
    "TOUCHUP_STATUS_BUFFER_TOO_SMALL": ShapeError,
    "TOUCHUP_STATUS_LIMIT_EXCEEDED": LimitError,
    "TOUCHUP_STATUS_INVALID_FONT": FontError,
    "TOUCHUP_STATUS_INVALID_DATA": DataError,
    "TOUCHUP_STATUS_VERSION_MISMATCH": VersionError,
    "TOUCHUP_STATUS_NO_DEVICE": NoDeviceError,
    "TOUCHUP_STATUS_OUT_OF_MEMORY": OutOfMemoryError,
    "TOUCHUP_STATUS_DEVICE_LOST": DeviceLostError,
    "TOUCHUP_STATUS_TIMEOUT": WaitTimeoutError,
    "TOUCHUP_STATUS_IO": FileError,
    "TOUCHUP_STATUS_INTERNAL": InternalError,
    "TOUCHUP_STATUS_UNSUPPORTED": UnsupportedError,
    "TOUCHUP_STATUS_WINDOW_LOST": WindowLostError,
    "TOUCHUP_STATUS_CANCELLED": CancelledError,
}


def from_status(status: str, message: str) -> Error:
    """The exception for a failed call. Its message loses the C function's name, which the user never wrote."""
    kind = BY_STATUS.get(status, Error)
    if kind is FileError and message.endswith(f"(os error {errno.ENOENT})"):
        kind = MissingFileError
    if kind is ClosedError:
        message = message.partition(";")[0].replace("destroyed", "closed")
    error = kind(message if kind is InternalError else re.sub(r"^touchup_\w+: ", "", message))
    error.status = status
    return error


def from_os_error(cause: OSError) -> FileError:
    return (MissingFileError if isinstance(cause, FileNotFoundError) else FileError)(str(cause))


def wrong_type(name: str, value: object, wanted: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"{name} must be {wanted}, not {'None' if value is None else type(value).__name__}")
