"""The commands that change or export a corpus, as methods of `Corpus`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from chempipe import bundles
from chempipe.errors import IncompleteError, UsageError
from chempipe.export.destination import Destination
from chempipe.locations import Location, is_url
from chempipe.progress import count

if TYPE_CHECKING:
    from chempipe.stages.annotate import AnnotateSummary
    from chempipe.stages.export import ExportSummary
    from chempipe.stages.ingest import IngestSummary
    from chempipe.stages.remove import RemoveSummary
    from chempipe.stages.shard_task import ShardJob, ShardResult
    from chempipe.stages.tag import TagSummary

_Summary = TypeVar("_Summary", "AnnotateSummary", "ExportSummary", "IngestSummary", "TagSummary")


class ExportOptions(TypedDict, total=False):
    """`chempipe export`'s options. One that is not given keeps the folder's value."""

    format: str
    profile: str
    compress: bool
    min_score: float
    keep_input_annotations: bool
    types: str | Iterable[str]
    years: str | int
    language: str | Iterable[str]
    ids: str | Path
    concept: str | Iterable[str]


class Stages:
    """Each method does what the command of its name does, and returns that command's summary.

    Where the command would name failures and exit with status 1, it raises `IncompleteError`.
    """

    path: Path

    def ingest(
        self,
        *inputs: str | Path,
        workers: int | None = None,
        mix_years: bool = False,
        text_fields: Sequence[str] = (),
        input_format: str | None = None,
    ) -> "IngestSummary":
        """Read files, folders, archives and URLs into the corpus."""
        from chempipe.stages.ingest import ingest

        if not inputs:
            raise UsageError("There is nothing to ingest. Give a file or a folder.")
        paths = list(map(_location, inputs))
        return _whole(
            ingest(
                self.path,
                paths,
                workers=_workers(workers),
                mix_years=mix_years,
                text_fields=text_fields,
                input_format=input_format,
            )
        )

    def tag(
        self, *, dictionary: str | Path | None = None, workers: int | None = None
    ) -> "TagSummary":
        """Store tokens, sentences, and POS, chunk and dictionary tags."""
        from chempipe.stages.tag import tag

        return _whole(tag(self.path, dictionary=_dictionary(dictionary), workers=_workers(workers)))

    def annotate(
        self,
        *inputs: str | Path,
        model: str | Path | None = None,
        dictionary: str | Path | None = None,
        gpus: int | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        mix_years: bool = False,
        text_fields: Sequence[str] = (),
        input_format: str | None = None,
        out: str | Path = "annotations",
        changed_since: int | None = None,
        **options: Unpack[ExportOptions],
    ) -> "AnnotateSummary":
        """Ingest any inputs, find and link the mentions of what is new, and export."""
        from chempipe.stages.annotate import annotate
        from chempipe.workers.pool import Pool

        summary = annotate(
            self.path,
            list(map(_location, inputs)),
            Destination.parse(out, changed_since, **options),
            model=None if model is None else str(model),
            dictionary=_dictionary(dictionary),
            pool=Pool.choose(_workers(workers), gpus, scheduler),
            mix_years=mix_years,
            text_fields=text_fields,
            input_format=input_format,
            task=_process_shard,
        )
        return _whole(summary)

    def export(
        self,
        out: str | Path = "annotations",
        *,
        changed_since: int | None = None,
        workers: int | None = None,
        **options: Unpack[ExportOptions],
    ) -> "ExportSummary":
        """Write the live documents and their mentions."""
        from chempipe.stages.export import export

        destination = Destination.parse(out, changed_since, **options)
        return _whole(export(self.path, destination, workers=_workers(workers)))

    def remove(self, *inputs: str | Path) -> "RemoveSummary":
        """Take inputs out of the corpus. The files themselves stay."""
        from chempipe.stages.remove import remove

        return remove(self.path, list(map(_location, inputs)))


def as_path(given: str | Path) -> Path:
    if given == "":  # which `Path` takes for the current folder
        raise UsageError("A path is empty. Give a file or a folder.")
    return Path(given)


def _location(given: str | Path) -> Location:
    return given if isinstance(given, str) and is_url(given) else as_path(given)


def _dictionary(given: str | Path | None) -> Path | None:
    if given is None:
        return None
    path = bundles.DICTIONARY if given == "default" else as_path(given)
    if not path.exists():
        raise UsageError(f"{path}: no such dictionary. Check the path.")
    return path


def _workers(given: int | None) -> int | None:
    if given is not None and given < 1:
        raise UsageError(f"workers={given}: give 1 or more, or None for one a core.")
    return given


def _process_shard(job: "ShardJob") -> "ShardResult":
    """Do a shard on the API's thread, so that the caller's torch settings stay apart from ours."""
    from chempipe.api.thread import in_own_thread
    from chempipe.stages.shard_task import process_shard

    return in_own_thread(lambda: process_shard(job))


def _whole(summary: _Summary) -> _Summary:
    if failures := summary.failures:
        raise IncompleteError(
            f"{count(len(failures), 'error')}; the rest is done and kept. The first: {failures[0]}",
            summary,
        )
    return summary
