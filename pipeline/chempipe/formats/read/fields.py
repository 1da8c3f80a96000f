"""Documents from named fields: the rows of a table, or JSON objects."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from shlex import quote

from chempipe.formats.read.cells import detail, identifier, is_missing, is_running_text
from chempipe.formats.read.languages import pubmed_language
from chempipe.formats.read.markup import without_markup
from chempipe.formats.read.records import (
    Document,
    FormatError,
    RecordError,
    citation,
    paragraphs,
    pmc_id,
    year_in,
)
from chempipe.progress import say

IDS = ("id", "pmid", "pmcid", "doi")  # the first that has a value is the document's id
# The first that has a value is its abstract, and the others follow that.
_BODIES = ("abstract", "abstracts", "text", "summary", "body", "bodytext", "fulltext", "content")
TEXTS = ("title", *_BODIES)

_SYNONYMS = {
    "pubmedid": "pmid",
    "articletitle": "title",
    "abstracttext": "abstract",
    "abstractnote": "abstract",
    "publicationyear": "year",
    "licence": "license",
}
# Fields that can look like prose, but describe the article and are no part of it.
_BIBLIOGRAPHIC = re.compile(
    "title|journal|source|author|affiliation|address|citation|reference|keyword|mesh|funding|"
    "grant|licen[cs]e|copyright|publisher|conference"
)
_SAMPLED = 100  # records with text that are also searched for text in other fields


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """A field's name without its case, spaces and punctuation."""
    letters = "".join(filter(str.isalnum, name.lower()))
    return _SYNONYMS.get(letters, letters)


class FieldReader:
    """Makes documents of one file's records, and sees that no running text is dropped unsaid.

    `text_fields` are the user's choice of fields. A record that has none of them is read as usual.
    """

    def __init__(self, name: str, text_fields: Sequence[str] = ()) -> None:
        self._name = name
        self.chosen = tuple(dict.fromkeys(map(canonical, text_fields)))
        self._with_text = 0
        self._unread: dict[str, None] = {}  # the fields that hold running text, as spelled

    def document(self, record: Mapping[str, object]) -> Document:
        """Convert a record, whose fields are named as in the file."""
        fields = _by_canonical_name(record)
        ids = {name: identifier(fields[name], name) for name in IDS if name in fields}
        id_ = next(filter(None, ids.values()), None)
        if id_ is None:
            raise RecordError('it has no "id"')
        chosen = [name for name in self.chosen if name in fields]
        texts = _texts(fields, [name for name in chosen or _BODIES if name != "title"])
        self._with_text += bool(texts or chosen)
        if not chosen and (not texts or self._with_text <= _SAMPLED):
            self._look_for_text(record, texts)
        if not chosen and not any(name in fields for name in TEXTS):
            raise RecordError('it has no "title", "abstract" or "text"')

        title = _text(fields.get("title"))
        if title is None:
            raise RecordError('its "title" is not a string')
        abstract, *others = dict.fromkeys(texts.values()) or [""]
        passages = list(citation(title, abstract))
        for text in others:
            if text.split() != f"{title} {abstract}".split():  # a column that joins the two
                passages += paragraphs(text, passages[-1].offset + len(passages[-1].text) + 1)
        return Document(
            id_,
            pmid=ids.get("pmid"),
            pmcid=pmc_id(ids.get("pmcid")),
            year=year_in(detail(fields.get("year"))),
            journal=detail(fields.get("journal")),
            language=pubmed_language(detail(fields.get("language"))),
            doi=ids.get("doi"),
            passages=passages,
            license=detail(fields.get("license")),
        )

    def finish(self) -> None:
        """Refuse the file if all its text is in unknown fields. If only some is, say so."""
        if not self._unread:
            return
        names = ", ".join(f'"{name}"' for name in self._unread)
        options = " ".join(f"--text-field {quote(name)}" for name in self._unread)
        if not self._with_text:
            raise FormatError(
                f"it has no abstract, but there is running text in {names}. To read that, give "
                f"{options}. To read the titles alone, give --text-field title."
            )
        say(f"{self._name}: the text in {names} is not read. --text-field chooses what is.")

    def _look_for_text(self, record: Mapping[str, object], read: Mapping[str, str]) -> None:
        for spelled, value in record.items():
            name = canonical(spelled)
            known = name in read or spelled in self._unread or _BIBLIOGRAPHIC.search(name)
            if not known and is_running_text(value):
                self._unread[spelled] = None


def _by_canonical_name(record: Mapping[str, object]) -> dict[str, object]:
    named = {canonical(key): value for key, value in record.items()}
    if len(named) < len(record):  # as with "id" and "_id": a value wins, and then the plain name
        keys = sorted(record, key=lambda key: (bool(record[key]), key.lower() in named))
        named = {canonical(key): record[key] for key in keys}
    return named


def _texts(fields: Mapping[str, object], names: Sequence[str]) -> dict[str, str]:
    """The text of each of these fields that has any. A list of strings is its paragraphs."""
    texts, unusable = {}, []
    for name in names:
        value = fields.get(name)
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = "\n\n".join(value)
        if text := _text(value):
            texts[name] = text
        elif text is None:
            unusable.append(name)
    if unusable and not texts:
        raise RecordError(f'its "{unusable[0]}" is not a string')
    return texts


def _text(value: object) -> str | None:
    """A value as text, or None if it is of another kind."""
    if is_missing(value):
        return ""
    return without_markup(value) if isinstance(value, str) else None
