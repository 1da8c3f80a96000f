"""Moving a dictionary to a later release of MeSH."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.names import LEARNED, MESH_RANKS, NameTable, Rank

# A release drops a few of the last one's records. A file that lacks more is an excerpt, and what
# it lacks is not retired.
_WHOLE = 0.9


@dataclass(frozen=True, kw_only=True)
class Upgrade:
    table: pa.Table  # what remains of the old dictionary
    revised: int  # records whose MeSH names the release replaces
    changes: dict[str, str]  # each retired id's successor, or an empty string


def upgrade(old: NameTable, release: NameTable, ids: set[str]) -> Upgrade:
    """Take out of `old` what a release supersedes. `ids` are all its records, of whatever type."""
    concepts, ranks = old.strings("concept"), old.numbers("rank")
    official = np.isin(ranks, MESH_RANKS)
    known = set(concepts.filter(official).unique().to_pylist())
    retired: set[str] = set()
    for prefix in ("MESH:D", "MESH:C"):  # descriptors and supplementary records come apart
        kind = {id_ for id_ in known if id_.startswith(prefix)}
        if len(kind & ids) >= _WHOLE * len(kind):
            retired |= kind - ids

    # A record's successor is the one that now has its preferred name. That holds even without the
    # supplementary file: each year some of its records become descriptors.
    holder = Index(release.keys, release.by_rank).find(old.keys)
    preferred = np.isin(ranks, (Rank.HEADING, Rank.SUPPLEMENT)) & (holder != MISSING)
    heirs = release.strings("concept").take(holder[preferred]).to_pylist()
    successors = {
        id_: heir
        for id_, heir in zip(concepts.filter(preferred).to_pylist(), heirs, strict=True)
        if id_ in retired or (id_ not in ids and heir not in known)
    }
    changes = dict.fromkeys(retired, "") | successors
    distinct = concepts.dictionary_encode()
    renamed = [
        "|".join(filter(None, (changes.get(id_, id_) for id_ in concept.split("|"))))
        for concept in distinct.dictionary.to_pylist()
    ]
    current = pa.array(renamed, pa.string()).take(distinct.indices)

    superseded = official & _among(concepts, ids | set(changes))
    orphaned = _among(current, {""}) & ~_among(concepts, {""}) & (ranks != Rank.OWN)
    # An id learned from annotations is older than a record that the release brings for that name.
    novel = np.append(~_among(release.strings("concept"), known), False)
    outdated = np.isin(ranks, LEARNED) & novel[holder]
    table = old.table.set_column(1, old.table.field("concept"), current)
    return Upgrade(
        table=table.filter(~(superseded | orphaned | outdated)),
        revised=len(known & ids),
        changes=changes,
    )


def _among(strings: pa.StringArray, values: set[str]) -> Array:
    return np.asarray(pc.is_in(strings, pa.array(values, pa.string())))
