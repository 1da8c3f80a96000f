"""MeSH's descriptors (desc2026.xml) and supplementary records (supp2026.xml)."""

from collections.abc import Iterator
from pathlib import Path

from chempipe.dictionary.mesh import MESH_ID, tree_type
from chempipe.dictionary.names import CHEMICAL, DISEASE
from chempipe.dictionary.sources.record import Record
from chempipe.formats.read.records import FormatError
from chempipe.formats.read.xml_stream import Element, elements

ROOTS = ("DescriptorRecordSet", "SupplementalRecordSet")
_CLASSES = {"1": CHEMICAL, "3": DISEASE}


def records(path: Path) -> Iterator[Record]:
    for element in elements(path, ["DescriptorRecord", "SupplementalRecord"]):
        descriptor = element.tag == "DescriptorRecord"
        stem = "Descriptor" if descriptor else "SupplementalRecord"
        id_ = "".join(_texts(element, f"{stem}UI"))
        if not MESH_ID.fullmatch(id_):
            raise FormatError(
                f"line {element.sourceline}: the record's {stem}UI is {id_!r}, not a MeSH id. "
                "Download the file again."
            )
        names = _texts(element, f"{stem}Name/String")
        names += _texts(element, "ConceptList/Concept/TermList/Term/String")
        trees = _texts(element, "TreeNumberList/TreeNumber")
        headings = _texts(element, "HeadingMappedToList/*/DescriptorReferredTo/DescriptorUI")
        yield Record(
            names=list(dict.fromkeys(names)),
            ids=[f"MESH:{id_}"],
            type=tree_type(trees) if descriptor else _CLASSES.get(element.get("SCRClass", "1")),
            parents=trees + [f"MESH:{heading.lstrip('*')}" for heading in headings],
        )


def _texts(element: Element, path: str) -> list[str]:
    return [" ".join(found.text.split()) for found in element.iterfind(path) if found.text]
