"""Single values of a table or a JSON object, as R, pandas and spreadsheets write them."""

import re
from decimal import Decimal

from chempipe.formats.read.records import RecordError

_MISSING = frozenset(("", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"))
_SCIENTIFIC = re.compile(r"[1-9](?:[.,][0-9]+)?[eE]\+[0-9]{1,2}|[1-9]\.[0-9]+[eE][0-9]{1,2}")
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)")


def is_missing(value: object) -> bool:
    """Whether a value is empty, or some program's way of writing that there is none."""
    if isinstance(value, str):
        return value.strip() in _MISSING
    return value is None or value != value or value == []


def detail(value: object) -> str | None:
    """A short value, such as a year or a journal. pandas makes floats of numbers with gaps."""
    if not isinstance(value, str) or is_missing(value):
        return None
    number = value.strip().removesuffix(".0")
    return number if number.isdigit() else value.strip()


def identifier(value: object, name: str) -> str | None:
    """An id. One in scientific notation is written out, unless it may have lost digits.

    R uses that notation (`3.1e+07`) only where it is exact and shorter, and Java (`3.1E7`) never
    rounds. Spreadsheets (`3.1E+07`) and C's `%g` (`3.12346e+07`) do round.
    """
    text = detail(value)
    if not text or not _SCIENTIFIC.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    digits = f"{number:f}"
    by_r = "e" in text and len(text) < len(digits)
    if len(digits) > 15 or not (by_r or "+" not in text or number.as_tuple().exponent == 0):
        raise RecordError(f"a spreadsheet or script has rounded its {name} to {text}")
    return detail(digits)


def is_running_text(value: object, depth: int = 4) -> bool:
    """Whether a value is prose or contains some, as opposed to names, codes or keywords."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and any(is_running_text(item, depth - 1) for item in items)
    if not isinstance(value, str):
        return False
    words = value[:2000].split()
    ends = len(_SENTENCE_END.findall(value, 0, 2000))
    if sum(word[0].islower() for word in words) * 2 > len(words):
        return len(words) >= (3 if ends else 15)
    return len(words) >= 40 and 0 < ends < len(words) / 8
