"""What every kind of source is read into."""

import re
from dataclasses import dataclass, field

from chempipe.dictionary.mesh import MESH_ID


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """One concept of a source."""

    names: list[str]  # the preferred one first
    ids: list[str]  # prefixed
    type: int | None  # index into TYPES
    own_type: str = ""  # of a row of the user's table, which may be any word
    parents: list[str] = field(default_factory=list)  # tree numbers, or a supplement's headings
    cased_names: list[str] = field(default_factory=list)  # these match only as written
    loose_names: list[str] = field(default_factory=list)  # these are for linking only


def prefixed(id_: str) -> str:
    """A MeSH id in any common spelling as `MESH:D012345`, and any other id as it is."""
    bare = re.sub(r"^(MESH|MSH) ?[:_] ?", "", id_.upper())
    return f"MESH:{bare}" if MESH_ID.fullmatch(bare) else id_
