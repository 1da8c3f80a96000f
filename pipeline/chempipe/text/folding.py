"""The plain spelling that the taggers read in place of Greek letters, accents and typography."""

import re
import unicodedata

_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)$")
_PLAIN = {
    **dict.fromkeys("‐‑‒–—―−⁃﹣", "-"),
    **dict.fromkeys("‘’‚‛′ʹʼ´", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("⁄∕", "/"),
    **dict.fromkeys("•∙⋅", "·"),
    **dict(zip("øØłŁđĐıæÆœŒ", [*"oOlLdDi", "ae", "Ae", "oe", "Oe"], strict=True)),
    "∆": "Delta",
    "ß": "ss",
    "∼": "~",
    "×": "x",
}


def is_greek(character: str) -> bool:
    """Whether this is a Greek letter in any dress, the micro sign and mathematical ones too."""
    return bool(_GREEK.match(unicodedata.name(unicodedata.normalize("NFKD", character)[0], "")))


def is_invisible(character: str) -> bool:
    """Accents and format marks, such as the soft hyphen, which do not end a word."""
    return unicodedata.category(character) in ("Mn", "Me", "Cf") and character != "\u200b"


def _fold_part(character: str) -> str:
    if greek := _GREEK.match(unicodedata.name(character, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        return name if greek[1] == "SMALL" else name.title()
    return "" if is_invisible(character) else _PLAIN.get(character, character)


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        parts = character if character in _PLAIN else unicodedata.normalize("NFKD", character)
        self[code] = "".join(map(_fold_part, parts)).strip(" ")
        return self[code]


_FOLDS = _Folds({code: chr(code) for code in range(128)})


def fold(word: str) -> str:
    """`α` reads `alpha`, `ﬁ` reads `fi`, `é` reads `e`. No word folds to nothing."""
    return word.translate(_FOLDS) or word
