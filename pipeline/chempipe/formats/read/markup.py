"""Flattening the HTML and JATS that search services leave in titles and abstracts."""

import html
import re
from html.entities import html5

from chempipe.formats.read.records import squeeze

_INLINE = (
    "a|b|i|u|em|strong|sub|sup|inf|small|span|font|sc|scp|italic|bold|underline|monospace|"
    "ext-link|uri|xref|named-content|styled-content|inline-formula|alternatives|"
    "math|mi|mn|mo|mrow|msub|msup|msubsup|mtext|mstyle|semantics"
)
_HEADINGS = "h[1-6]|title"
_BLOCKS = "p|para|br|hr|break|div|sec|section|abstract|abstracttext|ul|ol|li|list|list-item"
_ATTRIBUTES = r"""(?:\s++[\w:.-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+"""
# Only known names count: in "p<0.05 and n>3" or "<LOD>", the signs are text.
_TAG = re.compile(
    rf"<(?P<end>/)?(?:(?:\w++:)?(?:(?P<heading>{_HEADINGS})|(?P<block>{_BLOCKS})|{_INLINE})"
    rf"|(?:jats|mml):[\w-]++){_ATTRIBUTES}/?>",
    re.IGNORECASE,
)
_MARKED_UP = re.compile(r"</|/>|<(?:br|p)>", re.IGNORECASE)
_TEX = re.compile(r"<((?:\w+:)?(?:tex-math|annotation))\b[^<>]*+>[^<]*+</\1>")
_REFERENCE = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w++;)")


def without_markup(text: str) -> str:
    """Decode character references and remove tags, so that the text reads as PubMed's would."""
    if "&" in text:  # first, since some services escape the tags too
        text = _REFERENCE.sub(_character, text)
    if "<" in text and _MARKED_UP.search(text) and _TAG.search(text):
        if "math>" in _TEX.sub("", text):  # the TeX repeats the MathML
            text = _TEX.sub("", text)
        text = squeeze(_TAG.sub(_replacement, text))
    return text


def _character(reference: re.Match[str]) -> str:
    known = reference[1].startswith("#") or reference[1] in html5
    return html.unescape(reference[0]) if known else reference[0]


def _replacement(tag: re.Match[str]) -> str:
    if tag["heading"] and tag["end"]:
        return ": " if tag.string[tag.start() - 1].isalnum() else " "
    return " " if tag["heading"] or tag["block"] else ""
