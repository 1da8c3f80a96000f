"""The `remove` stage: take inputs out of a corpus."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from chempipe.corpus.files import real_path
from chempipe.corpus.ledger import Run, changing
from chempipe.corpus.live import LIVE, publish
from chempipe.corpus.nlm import nlm_name
from chempipe.corpus.records import Source
from chempipe.corpus.walk import walk
from chempipe.errors import UsageError
from chempipe.progress import say


@dataclass(frozen=True, kw_only=True)
class RemoveSummary:
    run: int
    removed: list[str]  # the inputs' paths
    documents: int  # still live
    failures: list[str] = field(default_factory=list)  # none: it removes all or nothing


def remove(corpus: Path, inputs: Sequence[Path]) -> RemoveSummary:
    """Take out inputs, each given by its path, a folder above it, or its name in `status`.

    An input that was removed before is no error, so the same call finishes an interrupted one.
    """
    with changing(corpus) as run:
        sources, refused = _choose(run, inputs)
        chosen = [run.contents.inputs[source.key] for source in sources]
        if chosen or refused:
            retired = {i.source.key: replace(i, retired=run.number) for i in chosen}
            dropped = {shard.key: None for input_ in chosen for shard in input_.shards}
            run.record(
                inputs=retired, mentions=dropped, tags=dropped, refused=dict.fromkeys(refused)
            )
        live = publish(run).count(LIVE)
    removed = [input_.source.path for input_ in chosen] + list(refused.values())
    return RemoveSummary(run=run.contents.run, removed=removed, documents=live)


def _choose(run: Run, paths: Sequence[Path]) -> tuple[list[Source], dict[str, str]]:
    """The inputs that these paths mean, and the refused NLM files, as `Contents` has them."""
    refused: dict[str, str] = {}
    held = _Index(input_.source for input_ in run.inputs())
    former = _Index(i.source for i in run.contents.inputs.values() if i.retired)
    chosen: list[Source] = []
    for given in paths:
        is_folder = os.path.isdir(given)  # noqa: PTH112  (pathlib's raises if access is denied)
        inside = walk([given], run, lambda message: None) if is_folder else []
        linked = [file.resolve() for file in inside]
        unread = {
            name: path
            for name, path in run.contents.refused.items()
            if name in (str(given), nlm_name(given.name))
            or Path(path).is_relative_to(real_path(given))
        }
        refused |= unread
        if (found := held.at(given, linked)) or unread:
            chosen += found
        elif former.at(given, linked):
            say(f"{given}: removed already.")
        elif found := held.named(given):
            chosen += found
        elif former.named(given):
            say(f"{given}: removed already.")
        else:
            raise UsageError(
                f"{given}: not in the corpus, so nothing was removed. "
                "`chempipe status --inputs` lists what is."
            )
    return list(dict.fromkeys(chosen)), refused


class _Index:
    """Inputs by each way in which a user may name them."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._by_place: dict[Path | str | None, list[Source]] = defaultdict(list)
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        for source in sources:
            path = Path(source.path)
            for place in filter(None, (path, *path.parents, source.nlm)):
                self._by_place[place].append(source)
            self._by_name[source.name].append(source)

    def at(self, given: Path, linked: list[Path]) -> list[Source]:
        """Those at or under a path, at the files that its links lead to, or with its NLM name."""
        places = (real_path(given), *linked, nlm_name(given.name))
        return [source for place in places for source in self._by_place.get(place, [])]

    def named(self, given: Path) -> list[Source]:
        return self._by_name.get(str(given), [])
