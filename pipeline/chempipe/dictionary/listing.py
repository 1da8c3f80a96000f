"""Every concept of a dictionary as one table, for `dictionary concepts`."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chempipe.atomic import replacing
from chempipe.dictionary import own
from chempipe.dictionary.names import DISEASE
from chempipe.dictionary.store import Dictionary, load_dictionary
from chempipe.entities import ENTITY_TYPES
from chempipe.errors import UsageError

COLUMNS = ["id", "type", "name", "parents"]
_MARK = {b"chempipe.concepts": b"1"}


def write_concepts(dictionary: Path, out: Path) -> int:
    """Write `all_concepts` as Parquet, over nothing but an earlier such file. Return how many."""
    if not out.parent.is_dir():
        raise UsageError(f"{out}: there is no folder {out.parent}. Make it first.")
    if out.exists() and not _is_listing(out):
        raise UsageError(
            f"{out}: exists and is not a table of concepts, so it is left alone. "
            "Choose another --out."
        )
    table = all_concepts(load_dictionary(dictionary)).replace_schema_metadata(_MARK)
    with replacing(out) as partial:
        pq.write_table(table, partial, compression="zstd")
    return len(table)


def _is_listing(path: Path) -> bool:
    try:
        return _MARK.items() <= (pq.read_metadata(path).metadata or {}).items()
    except pa.ArrowException:
        return False


def all_concepts(dictionary: Dictionary) -> pa.Table:
    """Return each concept once, with its id, type, name and parents."""
    tables = []
    for name, type_ in {type_.table: type_.name for type_ in ENTITY_TYPES}.items():
        table = dictionary.table(name)
        types = _mesh_types(dictionary, table) if name == "mesh" else pa.repeat(type_, len(table))
        tables.append(table.append_column("type", types).select(COLUMNS))
    listed = pa.concat_tables(tables)
    users = own.as_concepts(dictionary.table(own.TABLE, own.SCHEMA)).select(COLUMNS)
    new = pc.invert(pc.is_in(users["id"], listed["id"].combine_chunks()))
    return pa.concat_tables([listed, users.filter(new)])


def _mesh_types(dictionary: Dictionary, table: pa.Table) -> pa.StringArray:
    """MeSH's proteins count as chemicals, since that is the type that gets their ids."""
    names = dictionary.mesh_names
    diseases = names.strings("concept").filter(names.numbers("type") == DISEASE)
    return pa.array(np.where(pc.is_in(table["id"], diseases), "Disease", "Chemical"), pa.string())
