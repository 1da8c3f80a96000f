"""A dataclass kept as JSON lines. Each line is a change, which a crash leaves whole or undone."""

import json
import os
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import msgspec

from chempipe.corpus.files import naming, replace_file
from chempipe.errors import ChempipeError


class Versioned(Protocol):
    FORMAT: ClassVar[int]  # the version that is written; earlier ones are read as they are


State = TypeVar("State", bound=Versioned)


class Journal(Generic[State]):
    def __init__(self, path: Path, state: State, size: int = 0) -> None:
        self.path, self.state = path, state
        self.changed = False
        self._size = size  # of the whole lines; a crash may have left part of one after them

    @classmethod
    def read(cls, path: Path, kind: type[State]) -> "Journal[State]":
        content = path.read_bytes()
        size = content.rfind(b"\n") + 1
        state = decode(path, content[:size].splitlines(), kind)
        # One of an earlier version is written anew before its first change.
        return cls(path, state, size if content.startswith(b'{"format":%d,' % kind.FORMAT) else 0)

    def record(self, staging: Path, **changes: Any) -> None:
        """Set fields of the state. A dict is merged into its field, and None there drops a key."""
        if not self._size:
            self.compact(staging)
        line = _line(changes)
        with naming(self.path), self.path.open("r+b") as file:
            file.truncate(self._size)
            file.seek(self._size)
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._size += len(line)
        self.changed = True
        _merge(vars(self.state), changes)

    def compact(self, staging: Path) -> None:
        """Write the state as one line."""
        line = _line({"format": self.state.FORMAT, **vars(self.state)})
        replace_file(staging, self.path, line)
        self._size = len(line)


def decode(path: Path, changes: list[bytes], kind: type[State]) -> State:
    fields: dict[str, Any] = {}
    try:
        for change in changes:
            _merge(fields, dict(json.loads(change)))
        if fields.get("format", 1) not in range(1, kind.FORMAT + 1):
            raise ChempipeError(
                f"{path}: it has format {fields['format']}, and this release reads up to "
                f"{kind.FORMAT}. Upgrade chempipe."
            )
        return msgspec.convert(fields, kind)
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise ChempipeError(
            f"{path}: damaged ({error}). Restore it from a copy, or start again in a new folder."
        ) from None


def _line(changes: dict[str, Any]) -> bytes:
    # msgspec's own JSON would refuse a path that is not UTF-8.
    return json.dumps(msgspec.to_builtins(changes), separators=(",", ":")).encode() + b"\n"


def _merge(fields: dict[str, Any], changes: dict[str, Any]) -> None:
    for name, change in changes.items():
        if isinstance(change, dict) and isinstance(fields.get(name), dict):
            fields[name].update(change)
            for key in [key for key, value in change.items() if value is None]:
                del fields[name][key]
        else:
            fields[name] = change
