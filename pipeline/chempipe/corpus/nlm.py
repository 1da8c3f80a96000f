"""The names of NLM's baseline and update files, such as pubmed26n0001.xml.gz."""

import re
from collections.abc import Iterable
from itertools import groupby

_NAME = re.compile(r"((?:pubmed|medline)[0-9]{2}n[0-9]{4})\.xml(\.(gz|bz2|xz|zst))?", re.IGNORECASE)


def nlm_name(file_name: str) -> str | None:
    found = _NAME.fullmatch(file_name)
    return found[1].lower() if found else None


def year_of(name: str) -> str:
    return name[-7:-5]


def gaps(names: Iterable[str]) -> list[str]:
    """The files that are absent from each year's series, up to the last that is present."""
    missing = []
    for _, group in groupby(sorted(names, key=lambda name: name[-7:]), year_of):
        present = {int(name[-4:]): name[:-4] for name in group}
        last = max(present)
        missing += [f"{present[last]}{n:04}" for n in range(1, last) if n not in present]
    return missing


def describe_gaps(missing: list[str]) -> str:
    """Consecutive names become a range."""
    runs = groupby(enumerate(missing), lambda item: (item[1][:-4], int(item[1][-4:]) - item[0]))
    spans = ([name for _, name in run] for _, run in runs)
    return ", ".join(s[0] if len(s) == 1 else f"{s[0]} to {s[-1]}" for s in spans)
