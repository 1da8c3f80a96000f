"""Documents' ids as they are exported. The writers and deleted.txt both spell them here."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.options import Options
from chempipe.formats.write.strings import ONE_LINE, Array, concat, ranks, safe_ids, translate

MOST_PASSAGES = 2  # a document with more is cut, for tools that read a title and an abstract

_UNPRINTABLE = dict.fromkeys([*ONE_LINE, "\ufffe", "\uffff"], "_")


def exported_ids(ids: pa.StringArray, options: Options, earlier_uses: Array) -> pa.StringArray:
    """Ids that fit on a line, and are unique if the profile needs that.

    The second document with the id `7` then becomes `7~2`. An id that has a `~` or a `#` gets a
    number anyway, so that no new id can be another document's own.
    """
    ids = translate(ids, _UNPRINTABLE)
    if options.by_passage or options.format in ("pubtator", "conll"):
        ids = safe_ids(ids)
    if not options.by_passage:
        return ids
    numbered = pc.or_(pc.match_substring_regex(ids, "[~#]"), pa.array(earlier_uses > 0))
    return pc.if_else(numbered, concat(ids, "~", earlier_uses + 1), ids)


def passage_ids(ids: pa.StringArray, passages: Array) -> tuple[Array, pa.StringArray]:
    """Cut documents with this many passages. Return each part's document, and its id.

    The fourth passage of the document `7` is `7#3`.
    """
    cut = passages > MOST_PASSAGES
    sources = np.repeat(np.arange(len(ids)), np.where(cut, passages, 1))
    if not cut.any():
        return sources, ids
    ids = ids.take(sources)
    return sources, pc.if_else(cut[sources], concat(ids, "#", ranks(sources)), ids)


def without_passage(ids: pa.StringArray) -> pa.StringArray:
    """The ids of the documents that `passage_ids` made these from."""
    return pc.replace_substring_regex(ids, "#[0-9]+$", "")
