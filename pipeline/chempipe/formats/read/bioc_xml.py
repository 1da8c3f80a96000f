"""BioC XML, versions 1 and 2.

The bioc library's reader cannot be told how to treat entities, long texts or one bad document.
"""

from collections.abc import Iterator

from chempipe.formats.read import bioc_document
from chempipe.formats.read.records import Record, attempt
from chempipe.formats.read.streams import Member
from chempipe.formats.read.xml_stream import Element, elements, flatten

# Each element that may repeat, and the deepest that BioC nests them.
_LISTS = ("passage", "sentence", "annotation", "relation", "location", "node")
_DEPTH = 4


def records(member: Member) -> Iterator[Record]:
    for element in elements(member, ("document",)):
        yield attempt(bioc_document.document, _node(element, _DEPTH), f"line {element.sourceline}")


def _node(element: Element, depth: int) -> bioc_document.Node:
    """The element as BioC JSON would give it."""
    node: bioc_document.Node = {}
    for child in element:
        tag = child.tag
        if tag == "infon":
            node.setdefault("infons", {})[child.get("key", "")] = flatten(child)
        elif tag in ("id", "offset", "text"):
            node[tag] = flatten(child)
        elif tag in _LISTS and depth:
            node.setdefault(f"{tag}s", []).append(_node(child, depth - 1))
    return dict(element.items()) | node
