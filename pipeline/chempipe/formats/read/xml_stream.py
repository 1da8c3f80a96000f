"""Streaming XML safely: no DTD is loaded, and no entity comes from outside the file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lxml import etree

from chempipe.formats.read.records import FormatError
from chempipe.formats.read.streams import Member, open_bytes

Element = etree._Element

# huge_tree lets an oversized document be read and rejected alone. libxml2 still limits how far
# entities may expand. Beware collect_ids=False: it makes libxml2 load the DTD.
_OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_CHUNK = 1 << 16
_MAX_TAGS = 5_000_000  # in one record: their tree takes up to a gigabyte


class _NothingOutside(etree.Resolver):
    """Some releases of lxml open a parameter entity's file in spite of the options."""

    def resolve(self, url: Any, public_id: Any, context: Any, /) -> Any:
        return self.resolve_string(" ", context)


class _NoTree:
    """A parser target that asks for nothing, so that the parser only checks."""

    def close(self) -> None:
        return None


@contextmanager
def _explained() -> Iterator[None]:
    """Turn libxml2's errors into ours."""
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.rsplit(", line ", 1)[0].split())
        if "amplification" in cause or "loop" in cause:
            problem = "its entities expand without bound, as an entity bomb's do. Remove them."
        elif "not defined" in cause:
            problem = (
                f"{cause}. Entities are never read from outside the file: "
                "write the characters themselves."
            )
        else:
            problem = f"malformed or truncated XML ({cause}). Correct it, or download it again."
        raise FormatError(f"line {error.lineno}: {problem}") from None


def _chunks(file: Path | Member, size: int = _CHUNK) -> Iterator[bytes]:
    with open_bytes(file) as stream:
        while chunk := stream.read(size):
            yield chunk


def checked_chunks(file: Path | Member) -> Iterator[bytes]:
    """The file's bytes. If they are not well-formed XML, that is raised by the end."""
    parser = etree.XMLParser(target=_NoTree(), **_OPTIONS)  # type: ignore[call-overload]
    parser.resolvers.add(_NothingOutside())
    with _explained():
        for chunk in _chunks(file):
            parser.feed(chunk)
            yield chunk
        parser.close()


def root_name(file: Path | Member) -> str:
    with _explained():
        root = next(_events(file, "start", None, size=256))
    return str(root.tag).rpartition("}")[2]


def elements(file: Path | Member, tags: Sequence[str]) -> Iterator[Element]:
    """Yield each outermost element with one of these tags once it is complete, then forget it."""
    with _explained():
        for element in _events(file, "end", tags):
            if next(element.iterancestors(*tags), None) is not None:
                continue
            yield element
            element.clear()
            if (parent := element.getparent()) is not None:
                del parent[: parent.index(element)]


def _events(
    file: Path | Member, event: Any, tags: Sequence[str] | None, size: int = _CHUNK
) -> Iterator[Any]:
    parser = etree.XMLPullParser([event], tag=tags, **_OPTIONS)
    parser.resolvers.add(_NothingOutside())
    held = 0
    for chunk in _chunks(file, size):
        parser.feed(chunk)
        held += chunk.count(b"<")
        for _, element in parser.read_events():
            held = 0
            yield element
        if held > _MAX_TAGS:
            raise FormatError(f"one record has over {_MAX_TAGS:,} XML tags. Split or remove it.")
    parser.close()
    yield from (element for _, element in parser.read_events())


def flatten(element: Element | None) -> str:
    """All the text in an element, without its markup."""
    if element is None:
        return ""
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
