"""A BioC document, in the shape that BioC JSON gives it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from chempipe.formats.read.languages import pubmed_language
from chempipe.formats.read.records import (
    Annotation,
    Document,
    Passage,
    RecordError,
    Relation,
    pmc_id,
    pmc_version,
    whole_number,
    year_in,
)

Node = dict[str, Any]

# Where tools put an annotation's concept, and the two that a relation joins.
_CONCEPT_KEYS = (
    "identifier",
    "Identifier",
    "MESH",
    "cui",
    "concept_id",
    "NCBI Gene",
    "NCBI Taxonomy",
)
_PAIR_KEYS = (("entity1", "entity2"), ("Chemical", "Disease"), ("role1", "role2"))
_MAX_SENTENCE_GAP = 1000


def document(node: Node) -> Document:
    id_ = _text(node.get("id")).strip()
    if not id_:
        raise RecordError("it has no id")
    passages: list[Passage] = []
    owners: list[tuple[int | None, Node]] = []
    for child in _children(node, "passages"):
        for passage, parts in _passages(child):
            owners += [(len(passages), part) for part in parts]
            passages.append(passage)
    owners.append((None, node))

    infons = _infons(node)
    about = dict(passages[0].infons if passages else ()) | infons
    about |= {key: _text(node[key]) for key in ("pmid", "pmcid", "journal") if node.get(key)}
    pmid = _first(about, "pmid", "article-id_pmid")
    pmcid = pmc_id(_first(about, "pmcid", "article-id_pmcid", "article-id_pmc"))
    pmcid = pmcid or pmc_version(id_)[0]
    version = pmc_version(about.get("article-id_pmcid-ver") or id_)[1]
    if is_full_text(id_, pmcid, passages) or pmcid == f"PMC{id_}":
        id_ = pmid or pmcid or id_
    return Document(
        id_,
        pmid=pmid,
        pmcid=pmcid,
        version=version or 1,
        year=year_in(about.get("year")),
        journal=_first(about, "journal"),
        language=pubmed_language(_first(about, "language")),
        doi=_first(about, "doi", "article-id_doi"),
        infons=list(infons.items()),
        passages=passages,
        annotations=[
            _annotation(child, index)
            for index, owner in owners
            for child in _children(owner, "annotations")
        ],
        relations=[
            _relation(child, index)
            for index, owner in owners
            for child in _children(owner, "relations")
        ],
        license=_first(infons, "license") or _first(about, "license"),
    )


def is_full_text(id_: str, pmcid: str | None, passages: Sequence[Passage]) -> bool:
    """Whether a document is an article of PMC's, and not just its citation or one passage of it."""
    whole = len(passages) > 2 or any(p.section not in ("title", "abstract") for p in passages)
    return bool(pmcid) and whole and "#" not in id_


def _passages(node: Node) -> Iterator[tuple[Passage, list[Node]]]:
    """Yield the passage, with the nodes that hold its annotations.

    One that has only sentences is put together from them, with spaces in the gaps. A sentence
    that overlaps the last, or lies far beyond it, starts another passage and so keeps its offset.
    """
    infons = _infons(node)
    section, pairs = _first(infons, "type", "section_type") or "", list(infons.items())
    offset = end = whole_number(node.get("offset"), "passage offset")
    own_text = _text(node.get("text"))
    pieces, parts = [own_text], [node]
    for sentence in _children(node, "sentences"):
        if not own_text and (text := _text(sentence.get("text"))):
            start = whole_number(sentence.get("offset"), "sentence offset")
            if not end <= start <= end + _MAX_SENTENCE_GAP:
                if end > offset:
                    yield Passage(offset, section, "".join(pieces), pairs), parts
                    pieces, parts = [], []
                offset = end = start
            pieces += [" " * (start - end), text]
            end = start + len(text)
        parts.append(sentence)
    yield Passage(offset, section, "".join(pieces), pairs), parts


def _annotation(node: Node, passage: int | None) -> Annotation:
    infons = _infons(node)
    return Annotation(
        id=_text(node.get("id")) or None,
        passage=passage,
        locations=[
            (
                whole_number(location.get("offset"), "annotation offset"),
                whole_number(location.get("length"), "annotation length"),
            )
            for location in _children(node, "locations")
        ],
        text=_text(node.get("text")),
        type=_first(infons, "type"),
        concept=_first(infons, *_CONCEPT_KEYS),
        infons=list(infons.items()),
    )


def _relation(node: Node, passage: int | None) -> Relation:
    infons = _infons(node)
    pair = next((keys for keys in _PAIR_KEYS if all(map(infons.get, keys))), ())
    return Relation(
        id=_text(node.get("id")) or None,
        passage=passage,
        type=_first(infons, "type", "relation"),
        concepts=[_concept(node["infons"][key], key) for key in pair],
        nodes=[(_text(n.get("refid")), _text(n.get("role"))) for n in _children(node, "nodes")],
        infons=list(infons.items()),
    )


def _concept(value: Any, key: str) -> str:
    """PubTator3 gives a role as an object in JSON, and as `Type|id` in XML."""
    if isinstance(value, dict):
        return _text(value.get("identifier"))
    return _text(value).split("|", 1)[-1] if key.startswith("role") else _text(value)


def _children(node: Node, key: str) -> list[Node]:
    children = node.get(key) or []
    if not (isinstance(children, list) and all(isinstance(child, dict) for child in children)):
        raise RecordError(f'its "{key}" is not a list of objects')
    return children


def _infons(node: Node) -> dict[str, str]:
    """BioC's infons are text, but PubTator3 also has lists, objects and truth values there."""
    infons = node.get("infons") or {}
    if not isinstance(infons, dict):
        raise RecordError('its "infons" is not an object')
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in infons.items()
        if value is not None
    }


def _text(value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise RecordError(f"it has {value!r:.40} where a string belongs")
    return value or ""


def _first(infons: dict[str, str], *keys: str) -> str | None:
    return next(filter(None, map(infons.get, keys)), None)
