"""Ontologies in the OBO format, such as ChEBI, Mondo and the Disease Ontology."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN
from chempipe.dictionary.sources.record import Record, prefixed
from chempipe.formats.read import open_text

SIGN = re.compile(r"^(format-version:|\[Term\]\s*$)", re.MULTILINE)
_TYPES = {
    "CHEBI": CHEMICAL,
    "PR": PROTEIN,
    **dict.fromkeys(["DOID", "HP", "MONDO", "ORDO", "ORPHANET"], DISEASE),
}
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)\s*([\w:]*)')  # name, scope and type
# A value may end with {name=value} modifiers and a comment. Chemical names have braces too.
_TRAILER = re.compile(r"\s(?:\{\s*[\w:/#.-]+\s*=|!).*")
# How Mondo marks a cross-reference to a concept that is not the same one.
_OTHER_CONCEPT = re.compile(
    r"MONDO:(?:relatedTo|mondoIs(?:Narrower|Broader)|s(?:ub|uper)ClassOf|otherHierarchy|included)"
)
_SHORTEST_RELATED = 6  # ChEBI calls most trade names "related", and also symbols such as "e"


def records(path: Path) -> Iterator[Record]:
    with open_text(path) as file:
        for term in _terms(file):
            id_, preferred = _value(term, "id"), _value(term, "name")
            if _value(term, "is_obsolete") == "true" or not preferred:
                continue
            xrefs = filter(_is_same_concept, term.get("xref", []))
            references = [prefixed(x.split(" ")[0]) for x in (id_, *xrefs)]
            record = Record(
                names=[_unescape(preferred)],
                ids=[reference for reference in references if reference.startswith("MESH:")],
                type=_TYPES.get(id_.partition(":")[0].upper()),
            )
            for synonym in filter(None, map(_SYNONYM.match, term.get("synonym", []))):
                name, scope = _unescape(synonym[1]), synonym[2] or "RELATED"
                same = scope == "EXACT" or (scope == "RELATED" and len(name) >= _SHORTEST_RELATED)
                same = same and synonym[3] != "DEPRECATED"
                if synonym[3] not in ("EXCLUDE", "DUBIOUS"):
                    (record.names if same else record.loose_names).append(name)
            yield record


def _value(term: dict[str, list[str]], tag: str) -> str:
    """A tag's first value, without its modifiers and comment."""
    return _TRAILER.sub("", term.get(tag, [""])[0]).strip()


def _is_same_concept(xref: str) -> bool:
    return "MONDO:equivalentTo" in xref or not _OTHER_CONCEPT.search(xref)


def _terms(lines: Iterable[str]) -> Iterator[dict[str, list[str]]]:
    """The values of each tag in each [Term] stanza."""
    stanza, tags = "", dict[str, list[str]]()
    for line in map(str.strip, lines):
        if line.startswith("["):
            if stanza == "[Term]":
                yield tags
            stanza, tags = _TRAILER.sub("", line).strip(), {}
        else:
            tag, _, value = line.partition(":")
            tags.setdefault(tag, []).append(value.strip())
    if stanza == "[Term]":
        yield tags


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "ntW" else match[1], text)
