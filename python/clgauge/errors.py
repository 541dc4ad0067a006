"""The exceptions. Those from the program have its message."""


class Error(RuntimeError):
    """The base of all of them."""


class InputError(Error, ValueError):
    """An argument, a kernel or a file is wrong."""


class NoDeviceError(Error):
    """There is no usable OpenCL device, or no simulator."""


class ClgaugeWarning(UserWarning):
    """A doubt about a result."""
