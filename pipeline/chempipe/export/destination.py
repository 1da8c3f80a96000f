"""Where an export goes, and the options that a user has given for it. Light to import."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chempipe.errors import UsageError
from chempipe.formats.write.options import PROFILES, SUFFIXES, Options

ALL = "all"  # as the value of a selection, it sets that back


@dataclass(frozen=True, kw_only=True)
class Destination:
    folder: Path | None  # None for standard output
    since: int | None = None  # for a delta
    given: Mapping[str, Any] = field(default_factory=dict)  # fields of `Options`

    @classmethod
    def parse(cls, out: str | Path, changed_since: int | None, **options: Any) -> "Destination":
        """Check options as the commands and `Corpus.export` take them. None means not given."""
        if out == "":
            raise UsageError("--out is empty. Give a folder.")
        if changed_since is not None and changed_since < 0:
            raise UsageError("--changed-since must be a run's number, or 0.")
        if out == "-" and changed_since is not None:
            raise UsageError("--changed-since writes deleted.txt too: give --out a folder.")
        for name in options.keys() - _PARSERS.keys():
            raise UsageError(f"{name}: not an export option. Give any of {', '.join(_PARSERS)}.")
        given = {key: _PARSERS[key](value) for key, value in options.items() if value is not None}
        return cls(folder=None if out == "-" else Path(out), since=changed_since, given=given)

    def formats(self, held: Mapping[str, Options], in_use: Iterable[str]) -> list[Options]:
        """The options of each format to write. The run reports on the first.

        `held` has the options that a folder was written with, by format, and `in_use` names the
        formats whose files are still there. What is given changes the format that it names, or
        else all of them.
        """
        kept = [held[name] for name in sorted(in_use, key=list(SUFFIXES).index)]
        name = self.given.get("format")
        if name is None:
            return [replace(o, **self.given) for o in kept or held.values() or [Options()]]
        earlier = held.get(name) or next(iter(kept or held.values()), Options())
        return [replace(earlier, **self.given), *(o for o in kept if o.format != name)]


def _one_of(kind: str, choices: Iterable[str]) -> Callable[[str], str]:
    def parse(value: str) -> str:
        if value not in choices:
            raise UsageError(f"{value}: not a {kind}. Give one of {', '.join(choices)}.")
        return value

    return parse


def _score(value: float) -> float:
    if not 0 <= value <= 1:
        raise UsageError("--min-score must be a number from 0 to 1.")
    return float(value)


def _words(option: str, given: str | Iterable[str], separator: str = ",") -> tuple[str, ...]:
    values = [given] if isinstance(given, str) else given
    words = {word.strip() for value in values for word in value.split(separator)} - {""}
    if not words:
        raise UsageError(f"{option} is empty. Give a value, or `{ALL}` for no selection.")
    return () if ALL in words else tuple(sorted(words))


def _languages(given: str | Iterable[str]) -> tuple[str, ...]:
    codes = tuple(code.lower() for code in _words("--language", given))
    for code in codes:
        if not re.fullmatch("[a-z]{3}", code):
            raise UsageError(f"--language {code}: give PubMed's three letters, such as eng or ger.")
    return codes


def _years(given: str | int) -> tuple[int, int] | None:
    if given in (ALL, ":"):
        return None
    if found := re.fullmatch("([0-9]{4})?:([0-9]{4})?|([0-9]{4})", str(given)):
        first, last = int(found[1] or found[3] or 0), int(found[2] or found[3] or 9999)
        if first <= last:
            return first, last
    raise UsageError(f"--years {given}: give such as 2020, 2015:2020, 2020: or :2015, or `{ALL}`.")


def _file_of_ids(given: str | Path) -> str | None:
    if given == "":
        raise UsageError(f"--ids is empty. Give a file, or `{ALL}` for no selection.")
    return None if given == ALL else str(Path(given).absolute())


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "format": _one_of("format", SUFFIXES),
    "profile": _one_of("profile", PROFILES),
    "compress": bool,
    "min_score": _score,
    "keep_input_annotations": bool,
    "types": lambda given: _words("--types", given),
    "years": _years,
    "language": _languages,
    "ids": _file_of_ids,
    "concept": lambda given: _words("--concept", given, "\n"),  # an id may hold a comma
}
