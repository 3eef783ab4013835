"""Errors that reach the user as one message, without a traceback."""


class KlaudError(Exception):
    """The command could not do its job. Exit status 1."""


class InputError(KlaudError):
    """The user's input is wrong, and the message says where. Exit status 2."""


class EditRefused(InputError):
    """The edit cannot be made exactly, or is not allowed."""


class ServiceError(KlaudError):
    """A service is down or answered oddly. A later pass may succeed."""
