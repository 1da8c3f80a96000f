"""The `remove` stage: take inputs out of a corpus."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from chempipe.corpus.catalog import Catalog
from chempipe.corpus.files import real_path
from chempipe.corpus.ledger import Run, changing
from chempipe.corpus.live import LIVE, publish
from chempipe.corpus.members import ARCHIVE, File, files_of
from chempipe.corpus.nlm import nlm_name
from chempipe.corpus.parquet import DamageError
from chempipe.errors import UsageError
from chempipe.intake.walk import Walk
from chempipe.locations import Location, base_name, public_url
from chempipe.progress import say


@dataclass(frozen=True, kw_only=True)
class RemoveSummary:
    run: int
    removed: list[str]  # the files' paths
    documents: int  # still live
    failures: list[str] = field(default_factory=list)  # none: it removes all or nothing


def remove(corpus: Path, inputs: Sequence[Location]) -> RemoveSummary:
    """Take out files, each given by its path, a folder or archive above it, or its input's name.

    A file that was removed before is no error, so the same call finishes an interrupted one.
    """
    with changing(corpus) as run:
        catalog = Catalog(run, lend=False)
        refused = [File(path, 0, "", holder=n, nlm=n) for n, path in run.contents.refused.items()]
        held = _Index([*catalog.files.values(), *refused])
        unlisted = {bundle.source.key: bundle for bundle in catalog.unlisted}
        chosen = _choose(run, held, [given for given in inputs if str(given) not in unlisted])
        for key in unlisted.keys() & set(map(str, inputs)):
            catalog.drop_unlisted(unlisted[key])
        for file in chosen:
            catalog.drop(file)
        catalog.commit(refused={f.nlm: None for f in chosen if f.nlm in run.contents.refused})
        live = publish(run).count(LIVE)
    removed = [file.path for file in chosen if file.format != ARCHIVE]
    return RemoveSummary(run=run.contents.run, removed=removed, documents=live)


def _choose(run: Run, held: "_Index", locations: Sequence[Location]) -> list[File]:
    former = _Index(_former_files(run))
    chosen: list[File] = []
    for given in locations:
        shown = public_url(given) if isinstance(given, str) else str(given)
        places = [shown.rstrip("/")] if isinstance(given, str) else _places(run, given)
        input_ = run.contents.inputs.get(shown)  # by its key, as the message about damage gives it
        name = input_.source.name if input_ and not input_.retired else shown
        if found := held.at(places) or ([] if former.at(places) else held.named(name)):
            chosen += found
        elif input_ or former.at(places) or former.named(name):
            say(f"{shown}: removed already.")
        else:
            raise UsageError(
                f"{shown}: not in the corpus, so nothing was removed. "
                "`chempipe status --inputs` lists what is."
            )
    return list(dict.fromkeys(chosen))


def _places(run: Run, given: Path) -> list[str]:
    """A path, and the files elsewhere that the links below it lead to."""
    real = str(real_path(given)).rstrip("/")
    is_folder = os.path.isdir(given)  # noqa: PTH112  (pathlib's raises if access is denied)
    inside = Walk(run, lambda message: None).files([given] if is_folder else [])
    return [real, *(e.file.path for e in inside if not e.file.path.startswith(f"{real}/"))]


def _former_files(run: Run) -> Iterator[File]:
    for input_ in run.contents.inputs.values():
        if input_.retired and input_.file_count:
            with suppress(DamageError):
                yield from files_of(run.root, input_)


class _Index:
    """Files by each way in which a user may name them."""

    def __init__(self, files: Iterable[File]) -> None:
        self._files = sorted(files, key=attrgetter("path"))
        self._paths = [file.path for file in self._files]
        self._by_holder: dict[str, list[File]] = defaultdict(list)
        self._by_nlm: dict[str | None, list[File]] = defaultdict(list)
        for file in self._files:
            self._by_holder[file.holder].append(file)
            if file.nlm:
                self._by_nlm[file.nlm].append(file)

    def at(self, places: list[str]) -> list[File]:
        """Those at or under these paths, or with the NLM name of the first."""
        found = list(self._by_nlm.get(nlm_name(base_name(places[0])), []))
        for place in places:
            found += self._between(place, f"{place}\0") + self._between(f"{place}/", f"{place}0")
            if place.startswith("s3://") and place.endswith("*"):
                found += self._between(place[:-1], f"{place[:-1]}\U0010ffff")
        return found

    def named(self, name: str) -> list[File]:
        return self._by_holder.get(name, [])

    def _between(self, first: str, stop: str) -> list[File]:
        return self._files[bisect_left(self._paths, first) : bisect_left(self._paths, stop)]
