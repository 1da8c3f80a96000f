"""Reading dictionaries of format version 1: one Parquet table of names.

Such a file holds the user's names mixed with a copy of those that release 0.1.0 bundled. Reading it
keeps the user's, and puts today's bundled names in the place of that copy.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chempipe.buffers import Array
from chempipe.dictionary.concepts import column, concept_table
from chempipe.dictionary.entries import compile_names
from chempipe.dictionary.keys import hash_names
from chempipe.dictionary.names import MESH_RANKS, NameTable, Rank
from chempipe.dictionary.releases import upgrade

_BUNDLED = "MeSH 2024"
_TREES = r"^(C|D|F03)"  # those that release 0.1.0 had
_MIXER = np.uint64(0xC2B2AE3D27D4EB4F)


def read(path: Path) -> tuple[str, bool, NameTable]:
    """Return the dictionary's name, whether it was built `--alone`, and its names as stored.

    A file that is no such dictionary raises KeyError or one of Arrow's errors.
    """
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        metadata = file.schema_arrow.metadata or {}
        if metadata[b"chempipe.dictionary"] != b"1":
            raise KeyError(path)
        name = metadata[b"name"].decode()
        table = file.read(use_threads=False).replace_schema_metadata().combine_chunks()
    return name, name.partition(" + ")[0] != _BUNDLED, NameTable(table=table)


def migrate(old: NameTable, bundled: NameTable, concepts: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Return the tables of names and of concepts. `bundled` and `concepts` are today's."""
    if not len(bundled):  # it was built alone, so all is the user's
        return old.table, _with_new_records(concepts, old)
    official, ours = (_mesh_rows(names) for names in (old, bundled))
    revised = _revised_records(official, ours, concepts)
    release = compile_names(
        [
            official.table.filter(pc.is_in(official.strings("concept"), revised)),
            ours.table.filter(pc.invert(pc.is_in(ours.strings("concept"), revised))),
        ]
    )
    kept = bundled.table
    if len(revised):
        ids = set(release.strings("concept").unique().to_pylist())
        kept = pa.concat_tables([release.table, upgrade(bundled, release, ids).table])
    concepts = _with_new_records(concepts, official)
    added = _with_bare_ids(old.table.filter(_added_by_user(old)), concepts)
    return pa.concat_tables([added, kept]).combine_chunks(), concepts


def _with_bare_ids(added: pa.Table, concepts: pa.Table) -> pa.Table:
    """Take `MESH:` off the user's ids that MeSH lacks, since 0.1.0 put it on any `C123456`."""
    lists = pc.split_pattern(column(added, "concept"), "|")
    ids = lists.flatten()
    unknown = pc.invert(pc.is_in(ids, column(concepts, "id")))
    ids = pc.if_else(unknown, pc.replace_substring_regex(ids, "^MESH:", ""), ids)
    bare = pc.binary_join(pa.ListArray.from_arrays(lists.offsets, ids), "|")
    own = pc.equal(added["rank"], int(Rank.OWN))
    return added.set_column(1, added.field("concept"), pc.if_else(own, bare, added["concept"]))


def _mesh_rows(names: NameTable) -> NameTable:
    rows = np.isin(names.numbers("rank"), MESH_RANKS)
    return NameTable(table=names.table.filter(rows).combine_chunks())


def _added_by_user(old: NameTable) -> Array:
    """Whether each row is from the user's table, Jochem or an OBO file.

    An OBO term's loose synonyms share their rank with 0.1.0's own. But rows are in their sources'
    order within a concept, so the user's come straight after the term's other names.
    """
    ranks, concepts = old.numbers("rank"), hash_names(old.strings("concept"))[0]
    leader = np.maximum.accumulate(np.where(ranks == Rank.LOOSE, 0, np.arange(len(old))))
    added = (ranks[leader] == Rank.VOCABULARY) & (concepts[leader] == concepts)
    return np.asarray(added | (ranks == Rank.OWN))


def _revised_records(official: NameTable, ours: NameTable, concepts: pa.Table) -> pa.StringArray:
    """The ids whose names the user's CTD or later MeSH has added to, changed or retired."""

    def pairs(names: NameTable) -> Array:
        return np.asarray(names.keys + hash_names(names.strings("concept"))[0] * _MIXER)

    gained = official.strings("concept").filter(~np.isin(pairs(official), pairs(ours)))
    if not len(gained):  # the user gave neither
        return gained
    lost = ours.strings("concept").filter(~np.isin(ours.keys, official.keys))
    lost = lost.filter(pc.is_in(lost, _formerly_bundled(concepts)))
    return pa.concat_arrays([gained, lost]).unique()


def _formerly_bundled(concepts: pa.Table) -> pa.StringArray:
    """The descriptors in the trees that 0.1.0 had, and the supplementary records under them."""
    lists = column(concepts, "parents")
    parents, children = lists.flatten(), column(concepts, "id").take(pc.list_parent_indices(lists))
    descriptors = children.filter(pc.match_substring_regex(parents, _TREES))
    return pa.concat_arrays([descriptors, children.filter(pc.is_in(parents, descriptors))])


def _with_new_records(concepts: pa.Table, official: NameTable) -> pa.Table:
    """Add the records of a later MeSH, of which the file has kept the name but not the parents."""
    preferred = np.isin(official.numbers("rank"), (Rank.HEADING, Rank.SUPPLEMENT))
    new = preferred & ~np.asarray(pc.is_in(official.strings("concept"), column(concepts, "id")))
    rows = official.table.filter(new).to_pydict()
    names = dict(zip(rows["concept"][::-1], rows["name"][::-1], strict=True))
    added = concept_table({"id": id_, "name": name} for id_, name in names.items())
    return pa.concat_tables([concepts, added]).combine_chunks()
