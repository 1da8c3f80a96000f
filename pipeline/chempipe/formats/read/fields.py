"""A citation from named fields: a row of a table, or a JSON object."""

from collections.abc import Mapping
from functools import lru_cache

from chempipe.formats.read.records import Document, RecordError, citation, pmc_id, year_in

IDS = ("id", "pmid", "pmcid", "doi")  # the first that has a value is the document's id
_ABSTRACTS = ("abstract", "text", "summary", "body")  # likewise its abstract
TEXTS = ("title", *_ABSTRACTS)

_SYNONYMS = {
    "pubmedid": "pmid",
    "articletitle": "title",
    "abstracttext": "abstract",
    "abstractnote": "abstract",
    "publicationyear": "year",
}


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """A field's name without its case, spaces and punctuation."""
    letters = "".join(filter(str.isalnum, name.lower()))
    return _SYNONYMS.get(letters, letters)


def document(fields: Mapping[str, object]) -> Document:
    """`fields` has canonical names."""
    id_ = next(filter(None, (_detail(fields, name) for name in IDS)), None)
    if id_ is None:
        raise RecordError('it has no "id"')
    if not any(name in fields for name in TEXTS):
        raise RecordError('it has no "title", "abstract" or "text"')
    abstract = next(filter(None, (_text(fields, name) for name in _ABSTRACTS)), "")
    return Document(
        id_,
        pmid=_detail(fields, "pmid"),
        pmcid=pmc_id(_detail(fields, "pmcid")),
        year=year_in(_detail(fields, "year")),
        journal=_detail(fields, "journal"),
        language=_detail(fields, "language"),
        doi=_detail(fields, "doi"),
        passages=citation(_text(fields, "title"), abstract),
    )


def _detail(fields: Mapping[str, object], name: str) -> str | None:
    value = fields.get(name)
    if not isinstance(value, str):
        return None
    # pandas makes floats of a column of numbers that has a gap.
    number = value.strip().removesuffix(".0")
    return number if number.isdigit() else value.strip() or None


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name)
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if not isinstance(value, str):
        raise RecordError(f'its "{name}" is not a string')
    return value
