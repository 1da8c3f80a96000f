"""Types and ids as a profile spells them. Each entity type's module says how."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.options import Profile
from chempipe.formats.write.strings import Array

if TYPE_CHECKING:  # the entity types are slow to import, and a run may have nothing to write
    from chempipe.entities.description import EntityType, IdSpace


def entity_type(name: str | None) -> "EntityType | None":
    """The type that has this name, or that a corpus or a profile calls so."""
    from chempipe.entities import BY_NAME, OUR_NAMES

    return BY_NAME.get(OUR_NAMES.get(name, name)) if name else None


def among_types(types: pa.StringArray, wanted: Iterable[str]) -> Array:
    """Which of these types are wanted, under any of their names."""

    def ours(name: str | None) -> str | None:
        return type_.name if (type_ := entity_type(name)) else name

    chosen = set(map(ours, wanted))
    names = [name for name in pc.unique(types).to_pylist() if ours(name) in chosen]
    found: Array = pc.is_in(types, pa.array(names, pa.string())).to_numpy(zero_copy_only=False)
    return found


def spell_types(types: pa.StringArray, profile: Profile) -> pa.StringArray:
    """A type that chempipe does not know stays as it is."""
    if not profile.type_name:
        return types
    encoded = types.dictionary_encode()
    names = [
        getattr(entity_type(name), profile.type_name, name)
        for name in encoded.dictionary.to_pylist()
    ]
    return pa.array(names, pa.string()).take(encoded.indices)


def spell_concepts(
    types: pa.StringArray, concepts: pa.ListArray, profile: Profile
) -> pa.StringArray:
    """The id field of each of chempipe's mentions. Those of a user's own type keep their ids."""
    encoded = types.dictionary_encode()
    kinds, fields = encoded.indices.to_numpy(), [pa.array([], pa.string())]
    for kind, name in enumerate(encoded.dictionary.to_pylist()):
        lists = concepts.filter(kinds == kind)
        if type_ := entity_type(name):
            fields.append(type_.ids.spell(lists, profile.name, profile.joiner))
        else:
            fields.append(pc.binary_join(lists, profile.joiner))
    places = np.empty(len(kinds), np.int32)
    places[kinds.argsort(kind="stable")] = np.arange(len(kinds))
    spelled = pa.concat_arrays(fields).take(places)
    return pc.if_else(pc.equal(spelled, ""), profile.no_id, spelled)


@lru_cache(maxsize=1 << 16)
def respell(field: str | None, type_name: str | None, profile: Profile) -> str:
    """The id field of an annotation or a relation that came with the input."""
    from chempipe.entities import ENTITY_TYPES
    from chempipe.entities.description import NO_ID

    if field is None or field in NO_ID:
        return profile.no_id
    if not profile.type_name:
        return field
    type_ = entity_type(type_name)
    space = type_.ids if type_ else next((t.ids for t in ENTITY_TYPES if _owns(t.ids, field)), None)
    if not space:
        return field
    ids = pa.array([[id_] for id_ in space.identity(space.read(field))], pa.list_(pa.string()))
    spelled = space.spell(ids, profile.name, profile.joiner).to_pylist()
    return profile.joiner.join(dict.fromkeys(spelled)) or profile.no_id


def _owns(space: "IdSpace", field: str) -> bool:
    """Whether a field holds a vocabulary's ids, or one of its descriptions in several parts."""
    parts = space.read(field)
    ids = space.identity(parts)
    return len(ids) < len(parts) or all(id_.startswith(space.prefix) for id_ in ids)
