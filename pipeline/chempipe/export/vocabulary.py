"""The types and concepts that a selection names, checked so that a slip empties no export."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chempipe import bundles
from chempipe.corpus.records import Method
from chempipe.dictionary import own
from chempipe.dictionary.store import Dictionary, load_dictionary
from chempipe.entities import BY_NAME, ENTITY_TYPES, OUR_NAMES
from chempipe.errors import UsageError
from chempipe.linking.variants import FORM, HGVS, OF_GENE, RS

_UNLISTED = (FORM, HGVS, OF_GENE, RS)  # read from the text itself


def check_types(types: Iterable[str], method: Method) -> None:
    """Refuse a type that neither chempipe, the model nor the dictionary has."""
    if not (others := set(types) - BY_NAME.keys() - OUR_NAMES.keys()):
        return
    config = json.loads((bundles.find_model(method.model) / bundles.MODEL_CONFIG).read_bytes())
    named = set(next(iter(config["model"]["heads"].values())))
    for column in _columns(_dictionary(method), "type"):
        named.update(pc.unique(column).drop_null().to_pylist())
    if unknown := sorted(others - named):
        known = ", ".join([*BY_NAME, *sorted(named - BY_NAME.keys())])
        raise UsageError(f"--types {unknown[0]}: no such type. Give any of {known}, or `all`.")


def concepts_below(given: Iterable[str], method: Method) -> pa.StringArray:
    """These concepts' ids, and those of all below them. An id may lack its prefix."""
    dictionary = _dictionary(method)
    below = (dictionary.below(_full_id(id_, dictionary)) for id_ in given)
    return pa.array(sorted(set().union(*below)), pa.string())


def _full_id(given: str, dictionary: Dictionary) -> str:
    readings = {given, *(type_.ids.prefixed(given) for type_ in ENTITY_TYPES)}
    known = {id_ for id_ in readings if id_.startswith(_UNLISTED)}
    for column in _columns(dictionary, "id", "concept"):
        known.update(column.filter(pc.is_in(column, pa.array(readings))).to_pylist())
    users = dictionary.table(own.TABLE, own.SCHEMA)["concepts"]
    known |= readings.intersection(pc.list_flatten(users).to_pylist())
    if given in known:
        return given
    if len(known) > 1:
        raise UsageError(f"--concept {given}: say which, {' or '.join(sorted(known))}.")
    if not known:
        raise UsageError(
            f"--concept {given}: the dictionary has no such id. Give one such as MESH:D009369, or "
            "`all`. `chempipe dictionary concepts` lists them."
        )
    return known.pop()


def _dictionary(method: Method) -> Dictionary:
    path = Path(method.dictionary or bundles.DICTIONARY)
    if not path.exists():
        raise UsageError(
            f"{path}: the selection needs this dictionary, which has gone. Put it back, or run "
            "`chempipe annotate` with --dictionary."
        )
    return load_dictionary(path)


def _columns(dictionary: Dictionary, *names: str) -> Iterator[pa.ChunkedArray]:
    """The columns of text with these names, from all the tables."""
    bundled = {} if dictionary.alone else load_dictionary(bundles.DICTIONARY).files
    for content in {**bundled, **dictionary.files}.values():
        file = pq.ParquetFile(pa.BufferReader(content))
        fields = [f.name for f in file.schema_arrow if f.name in names and f.type == pa.string()]
        yield from file.read(fields, use_threads=False).columns
