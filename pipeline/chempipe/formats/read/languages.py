"""Languages as PubMed spells them: the bibliographic codes of ISO 639-2, such as `ger`."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def pubmed_language(given: str | None) -> str | None:
    """Convert a code, a tag such as `pt-BR`, or an English name. Of several, the first counts.

    What is no known language is kept as it was given.
    """
    first = re.split(r"\s*[-_,;/|(]", (given or "").strip())[0]
    if first.lower() in ("en", "eng", "english"):  # spares most runs the library's import
        return "eng"
    if not first:
        return None
    from iso639 import Lang, is_language

    for spelling in first.lower(), first.title():
        if is_language(spelling):
            return Lang(spelling).pt2b or Lang(spelling).pt3 or given
    return given
