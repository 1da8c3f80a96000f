"""Which documents an export holds: by year, language, id and concept."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.history import outline_column
from chempipe.corpus.live import key_column
from chempipe.corpus.records import Input, Mask, Method
from chempipe.errors import UsageError
from chempipe.formats.read.languages import pubmed_language
from chempipe.formats.write.options import Options
from chempipe.formats.write.strings import safe_ids, unnest
from chempipe.progress import count, say


class Selection:
    """One format's options, with the ids and concepts that they stand for."""

    def __init__(self, root: Path, options: Options, method: Method | None) -> None:
        self._root, self.options = root, options
        self._ids = _read_ids(Path(options.ids)) if options.ids else None
        self._listed: dict[str, Mask] | None = None  # by `Source.key`
        self.concepts: pa.StringArray | None = None  # those chosen, and all below them
        if method and (options.types or options.concept):
            from chempipe.export.vocabulary import check_types, concepts_below

            check_types(options.types, method)
            self.concepts = concepts_below(options.concept, method) if options.concept else None

    def choose(self, input_: Input) -> Mask:
        """Which of an input's records have a chosen year, language and id.

        Where the year or language can no longer be known, it counts as chosen.
        """
        options, root = self.options, self._root
        chosen = np.ones(input_.rows, np.bool_)
        if options.years and (years := outline_column(root, input_, "year")) is not None:
            years = years.fill_null(-1).to_numpy()
            chosen &= (options.years[0] <= years) & (years <= options.years[1])
        if options.language and (codes := outline_column(root, input_, "language")) is not None:
            wanted = set(map(pubmed_language, options.language))
            # Release 0.1.0 stored a language as the input spelled it.
            spellings = [c for c in pc.unique(codes).to_pylist() if pubmed_language(c) in wanted]
            chosen &= _among(codes, pa.array(spellings, pa.string()))
        if self._listed is not None:
            chosen &= self._listed[input_.source.key]
        return chosen

    def find_ids(self, inputs: Iterable[Input]) -> None:
        """Look the file's ids up in these inputs, all at once. Call this before `choose`."""
        if self._ids is None:
            return
        columns = {
            i.source.key: safe_ids(key_column(self._root, i, "id").combine_chunks()) for i in inputs
        }
        self._listed = find_among(columns, self._ids)
        found = [ids.filter(self._listed[key]) for key, ids in columns.items()]
        unknown = self._ids.filter(~_among(self._ids, pa.chunked_array(found, pa.string())))
        if len(unknown):
            say(
                f"{self.options.ids}: the corpus lacks {count(len(unknown), 'id')} of its "
                f"{len(self._ids):,}, such as {unknown[0]}."
            )


def find_among(columns: Mapping[str, pa.StringArray], wanted: pa.StringArray) -> dict[str, Mask]:
    """Which items of each column are wanted. In one call, Arrow hashes `wanted` only once."""
    found = _among(pa.chunked_array(columns.values(), pa.string()), wanted)
    borders = np.cumsum([len(column) for column in columns.values()], dtype=np.intp)
    return dict(zip(columns, np.split(found, borders), strict=False))


def mention_any(mentions: pa.ListArray, concepts: pa.StringArray, min_score: float) -> Mask:
    """Which documents have a mention, with this score or more, of any of these concepts."""
    documents, items = unnest(mentions)
    owners, ids = unnest(items.field("concepts"))
    owners = owners[_among(ids, concepts)]
    owners = owners[items.field("score").to_numpy()[owners] >= np.float32(min_score)]
    found = np.zeros(len(mentions), np.bool_)
    found[documents[owners]] = True
    return found


def _among(values: pa.StringArray, wanted: pa.StringArray) -> Mask:
    found: Mask = pc.is_in(values, wanted).to_numpy(zero_copy_only=False)
    return found


def _read_ids(path: Path) -> pa.StringArray:
    """An id a line, perhaps in the quotes that R and spreadsheets add."""
    remedy = "Give --ids a UTF-8 file with one id a line, or `all` for no selection."
    try:
        lines = pa.array(path.read_text(encoding="utf-8-sig").split("\n"), pa.string())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. {remedy}") from None
    except UnicodeError:
        raise UsageError(f"{path}: not UTF-8 text. {remedy}") from None
    ids = pc.replace_substring_regex(pc.utf8_trim_whitespace(lines), '^"(.*)"$', r"\1")
    ids = ids.filter(pc.not_equal(ids, ""))
    if not len(ids):
        raise UsageError(f"{path}: it lists no id. {remedy}")
    return pc.unique(safe_ids(ids))
