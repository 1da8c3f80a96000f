"""Simple TeX as the text that its MathML would give: `$H_2O_2$` is `H2O2`."""

import re
import unicodedata

_DOCUMENT = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)
_TOKEN = re.compile(
    r"\\(?:text\w*|[mh]box)\s*\{(?P<words>[^{}\\$]*)\}|\\(?P<name>[A-Za-z]+|.)|[\s${}_^~]",
    re.DOTALL,
)
_STYLES = re.compile(
    r"math(?:rm|it|bf|sf|tt|cal|bb)|text\w*|[mh]box|rm|it|bf|bm|boldsymbol|varvec|operatorname|"
    r"ensuremath|left|right|(?:display|script)style|[()\[\]!]"
)
_SYMBOLS = {
    **{"pm": "±", "times": "×", "cdot": "·", "circ": "°", "prime": "′", "sim": "∼", "approx": "≈"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "to": "→", "rightarrow": "→", "bullet": "•"},
    **{sign: sign for sign in "%&#$_{}"},
    **dict.fromkeys([" ", ",", ";", ":", "quad"], " "),
}


def tex_as_text(source: str) -> str | None:
    """Flatten letters, symbols, sub- and superscripts. Return None for anything more."""
    document = _DOCUMENT.search(source)
    try:
        return _TOKEN.sub(_spelled, document[1] if document else source)
    except KeyError:
        return None


def _spelled(token: re.Match[str]) -> str:
    name = token["name"]
    if not name:
        return token["words"] or (" " if token[0] == "~" else "")
    if name in _SYMBOLS or _STYLES.fullmatch(name):
        return _SYMBOLS.get(name, "")
    letter = re.sub("^(?:var|[Uu]p(?!silon))", "", name)
    case = "SMALL" if name.islower() else "CAPITAL"
    return unicodedata.lookup(f"GREEK {case} LETTER {letter.upper().replace('LAMB', 'LAM')}")
