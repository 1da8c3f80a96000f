"""The running text of a JATS element, with nothing joined to a word that is no part of it."""

import re
from collections.abc import Iterator

from lxml import etree

from chempipe.formats.read.records import squeeze
from chempipe.formats.read.tex import tex_as_text
from chempipe.formats.read.xml_stream import Element, flatten

_LEFT_OUT = (
    *("ref-list", "table", "array", "annotation", "annotation-xml", "object-id", "alt-text"),
    "index-term",
)
# Blocks that may stand inside a paragraph. Each is read after it, and leaves a space behind.
_INSETS = (
    *("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media"),
    *("boxed-text", "list", "def-list", "disp-quote", "statement", "fn", "p", "chem-struct-wrap"),
    *("speech", "verse-group"),
)
_SET_APART = ("disp-formula", "disp-formula-group", "preformat", "code", "break")
_BEST_FORMS = ("math", "textual-form", "tex-math")
_NOTES = ("fn", "table-fn", "aff", "author-notes", "corresp")

# A marker of a citation or note is put between two characters that XML cannot hold.
_OPEN, _CLOSE = "\x01", "\x02"
_BETWEEN = r"[\s,;\u2010-\u2015\u2212-]"
_NUMBERS = re.compile(rf"{_BETWEEN}*+(?:[0-9]{{1,3}}+[a-z]?(?:{_BETWEEN}++|$))*+")
_MARKERS = re.compile(
    rf"(?P<before>[(\[] ?|\b[Rr]ef(?:erence)?s?\.? ?| ?)"
    rf"(?P<markers>\x01[^\x02]*+\x02(?:{_BETWEEN}*+\x01[^\x02]*+\x02)*+)"
)
_WORDY = "\x03"  # at each end of a citation that is read, such as "Roe 2031"
_WORDY_ENDS = re.compile(r"(?<=\w)\x03+(?=[\w(\[])|(?<=[)\]])\x03+(?=\w)")


def simplify(article: Element) -> None:
    """Drop namespaces and what is not text, and leave one form of each formula, as plain text."""
    for element in article.iter(etree.Element):
        if str(element.tag).startswith("{"):
            element.tag = str(element.tag).rpartition("}")[2]
    etree.strip_elements(article, *_LEFT_OUT, with_tail=False)
    for element in list(article.iter("math", "tex-math", "disp-formula")):
        if element.tag == "disp-formula":
            etree.strip_elements(element, "label", with_tail=False)
            continue
        if element.tag == "math":  # white space between its elements is only layout
            text = "".join(filter(str.strip, map(str, element.itertext())))
        else:
            text = tex_as_text(flatten(element)) or " "
        element.clear(keep_tail=True)
        element.text = text
    for alternatives in list(article.iter("alternatives")):
        forms = [form for form in alternatives if flatten(form).strip()]
        forms.sort(key=lambda form: (*_BEST_FORMS, form.tag).index(form.tag))
        alternatives.clear(keep_tail=True)
        alternatives.extend(forms[:1])
        for form in alternatives:
            form.tail = None


def running_text(element: Element | None, insets: list[Element] | None = None) -> str:
    """Flatten an element. The blocks inside it are added to `insets` instead."""
    if element is None:
        return ""
    text = squeeze("".join(_pieces(element, [] if insets is None else insets)))
    if _OPEN in text:
        text = _MARKERS.sub(_without_markers, text)
    if _WORDY in text:
        text = _WORDY_ENDS.sub(" ", text).replace(_WORDY, "")
    return squeeze(text)


def _pieces(element: Element, insets: list[Element]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        tag = child.tag
        if tag in _INSETS:
            insets.append(child)
            yield " "
        elif tag in ("xref", "sup") and _is_marker(child):
            yield f"{_OPEN}{flatten(child)}{_CLOSE}"
        else:
            cites = tag == "xref" and child.get("ref-type") == "bibr"
            border = " " if tag in _SET_APART else _WORDY if cites else ""
            yield border
            yield from _pieces(child, insets)
            yield border
        yield child.tail or ""


def _is_marker(element: Element) -> bool:
    """Whether an `xref` or `sup` is only the number or sign of a citation or a note."""
    if element.tag == "sup":  # but not the charge of Ca<sup>2+<xref>1</xref></sup>
        first = element.find(".//xref")
        cites = first is not None and first.get("ref-type", "bibr") in ("bibr", *_NOTES)
        return cites and not (element.text or "").strip(" ,([")
    kind, text = element.get("ref-type"), flatten(element).strip()
    raised = not (element.text or "").strip() and len(element) == 1 and element[0].tag == "sup"
    if kind in _NOTES:
        return raised or len(text) < 4
    if kind == "bibr":
        return raised or bool(_NUMBERS.fullmatch(text))
    return raised and kind is None


def _without_markers(found: re.Match[str]) -> str:
    """Drop markers, since even after a space "vitamin D 3" names another substance.

    Those in brackets or after "ref." stay, apart from the word before them.
    """
    before, text = found["before"], found.string
    if not before.strip():
        following = text[found.end() : found.end() + 1]
        return " " if following.isalnum() or following in "([" else ""
    numbers = found["markers"].replace(_OPEN, "").replace(_CLOSE, "")
    if before[0] in "([":
        return f"{_WORDY}{before}{numbers}"
    return f"{before.strip()} {numbers}{_WORDY}"
