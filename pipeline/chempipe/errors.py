"""Errors that a user can cause. Each message gives the file, place, cause and remedy."""


class ChempipeError(Exception):
    """The work could not be done. Commands exit with status 1."""


class InputError(ChempipeError):
    """A file is missing, damaged or not understood."""


class UsageError(ChempipeError):
    """The request itself is wrong. Commands exit with status 2."""
