"""A corpus's live documents and mentions, as Arrow tables and as pandas or Dask frames."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.api.stages import Stages, as_path
from chempipe.corpus.files import real_path
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.query import LIVE_DOCUMENT, live_shards, mention_rows, read_shard
from chempipe.corpus.records import Mask, Shard
from chempipe.errors import UsageError
from chempipe.progress import count

if TYPE_CHECKING:
    import dask.dataframe
    import pandas


@dataclass(frozen=True, kw_only=True)
class _Reader:
    """What a Dask task needs, to read any one shard."""

    ledger: Ledger
    columns: tuple[str, ...]  # of documents
    by_mention: bool = False

    def table(self, part: tuple[Shard, Mask] | None) -> pa.Table:
        """Without a part, an empty one."""
        stored = list(dict.fromkeys(("id", "mentions") * self.by_mention + self.columns))
        documents = (
            read_shard(self.ledger, *part, stored)
            if part
            else LIVE_DOCUMENT.empty_table().select(stored)
        )
        if not self.by_mention:
            return documents
        rows, owners = mention_rows(documents), pc.list_parent_indices(documents["mentions"])
        for name in stored[2:]:
            rows = rows.append_column(name, documents[name].take(owners))
        return rows

    def frame(self, part: tuple[Shard, Mask] | None) -> "pandas.DataFrame":
        return _frame(self.table(part))


@dataclass(frozen=True)
class Rows:
    """Rows of a corpus as it stood when they were asked for. Nothing is read until needed."""

    _reader: _Reader = field(repr=False)
    _parts: list[tuple[Shard, Mask]] = field(repr=False)

    def tables(self) -> Iterator[pa.Table]:
        """One table a shard, so that memory stays flat."""
        return map(self._reader.table, self._parts)

    def to_arrow(self) -> pa.Table:
        return pa.concat_tables([self._reader.table(None), *self.tables()])

    def to_pandas(self) -> "pandas.DataFrame":
        _need_pandas()
        return _frame(self.to_arrow())

    def to_dask(self) -> "dask.dataframe.DataFrame":
        """One partition a shard."""
        _need_pandas()
        from dask.dataframe import from_map  # type: ignore[attr-defined,unused-ignore]

        read = self._reader.frame
        frame: dask.dataframe.DataFrame = from_map(  # type: ignore[no-untyped-call,unused-ignore]
            read, self._parts or [None], meta=read(None)
        )
        return frame


class Corpus(Stages):
    """A corpus's folder. Revised and deleted records are left out of its rows.

    With `create`, the folder need not be there yet: the first `ingest` or `annotate` makes it.
    """

    def __init__(self, path: str | Path = "corpus", *, create: bool = False) -> None:
        self.path = real_path(as_path(path)) if create else Ledger(as_path(path)).root

    def __repr__(self) -> str:
        return f"Corpus({str(self.path)!r})"

    def documents(self, *columns: str) -> Rows:
        """One row a document, with these columns or all. `mentions` is null until annotated."""
        reader = self._reader(columns or LIVE_DOCUMENT.names)
        return Rows(reader, live_shards(reader.ledger))

    def mentions(self, *columns: str, partial: bool = False) -> Rows:
        """One row a mention, with its document's `id` and these other columns of it.

        Documents that are not annotated yet are an error, unless `partial` lets them be left out.
        """
        reader = replace(self._reader(columns), by_mention=True)
        parts = live_shards(reader.ledger)
        waiting = sum(int((rows & ~reader.ledger.annotated(shard)).sum()) for shard, rows in parts)
        if waiting and not partial:
            raise UsageError(
                f"{self.path}: {count(waiting, 'document')} not annotated yet. "
                "Run `chempipe annotate`, or give partial=True."
            )
        return Rows(reader, parts)

    def _reader(self, columns: Sequence[str]) -> _Reader:
        for name in columns:
            if name not in LIVE_DOCUMENT.names:
                raise UsageError(
                    f"{name!r}: not a column of documents. Give any of "
                    f"{', '.join(LIVE_DOCUMENT.names)}, each as an argument of its own."
                )
        return _Reader(ledger=Ledger(self.path), columns=tuple(columns))


def _need_pandas() -> None:
    if not find_spec("pandas"):
        raise ModuleNotFoundError(
            "Frames need pandas: run `pip install pandas`, or use to_arrow().", name="pandas"
        )


def _frame(table: pa.Table) -> "pandas.DataFrame":
    """Arrow's types stay, so that every shard has the same, and a missing year is no float."""
    import pandas

    return table.to_pandas(types_mapper=pandas.ArrowDtype)
