"""Errors that a user can cause. Each message gives the file, place, cause and remedy."""

from typing import Any


class ChempipeError(Exception):
    """The work could not be done. Commands exit with status 1."""


class InputError(ChempipeError):
    """A file is missing, damaged or not understood."""


class IncompleteError(ChempipeError):
    """Some files, records or shards failed. The rest is done and kept, as `summary` says."""

    def __init__(self, message: str, summary: Any = None) -> None:
        super().__init__(message)
        self.summary = summary


class UsageError(ChempipeError):
    """The request itself is wrong. Commands exit with status 2."""
