class Error(Exception):
    """The base of sluice's own exceptions."""


class InputError(Error, ValueError):
    """The request is wrong. The message starts with the keyword at fault."""


class DeviceError(Error, RuntimeError):
    """A device that was needed is missing or failed, or a checkpoint could not be written."""
