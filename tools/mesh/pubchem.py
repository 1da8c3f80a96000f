"""PubChem's synonyms, as the chemicals wheel carries them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from zipfile import ZipFile

from chempipe.dictionary.entries import Entry
from chempipe.dictionary.names import CHEMICAL, Rank
from tools.mesh.formulas import salt_formulas
from tools.mesh.records import indra_rows

_TABLES = (
    "Inorganic db",
    "Cation db",
    "chemical identifiers example user db",
    "chemical identifiers pubchem small",
    "chemical identifiers pubchem large",
)
_WORDS = ("Am", "As", "At", "Be", "He", "I", "In", "No")  # more often than they are elements
_TWO_ELEMENTS = re.compile(r"(?!C[2-9]H)([A-Z][a-z]?\d?)([A-Z][a-z]?\d?)")
_ORGANIC = re.compile(r"C\d")
_FORMULA = re.compile(r"(?=.*[a-z\d])(\(?[A-Z][a-z]?\d?\)?\d?){2,6}")
# Not catalogue numbers, index names, or names with remarks.
_USABLE_SYNONYM = re.compile(r"(?!.*(\d{4}|, | \(|\d\w*[a-z]\d))[\w ,()'-]{4,32}")
# Depositors' labels, and short codes and acronyms, which have lost their capitals.
_NOISE = re.compile(
    r"\W*(\w\W*){,6}|[a-z]{,2}\W*[\d\W]+[a-z]?|.*_.*|"
    r"(nsc|ccris|hsdb|fema|wln|ai3|brn|un|nci|usaf|ent|rcra|caswell|epa|c\.?i)\b.*"
)
_PLURAL = re.compile(r".*(oid|ol|ate|ide|ine|ene|ane|one|in|acid|ester|salt|yl)s")
_LOCANTS = re.compile(r"(?i)\b((\d+|[nopms]|alpha|beta|gamma)'*[,-])+")
_LONGEST_RARE_NAME = 12  # for a supplementary record, since text seldom repeats a longer one


def pubchem_entries(
    chemicals: ZipFile, indra: ZipFile, named: list[Entry], words: set[str]
) -> list[Entry]:
    """Synonyms and formulas of the compounds that `named` has, and the elements' symbols.

    Depositors give a compound the names of its class, its parts and its products: `tricyclic` is
    retinol. So a name gets no id if it is one of these `words`, a plural, a synonym of several of
    MeSH's compounds, or MeSH's name without its locants.
    """
    entries = list(_entries(chemicals, indra, named))
    meanings = defaultdict(set)
    for entry in entries:
        meanings[entry.name].add(entry.concept)
    located = (e for e in named if e.type == CHEMICAL and _LOCANTS.search(e.name))
    unlocated = {(_letters(_LOCANTS.sub("", e.name)), e.concept) for e in located}

    def is_vague(name: str, concept: str) -> bool:
        common = not words.isdisjoint([name, f"{name}s", name.removesuffix("s")])
        shared = len(meanings[name] - {""}) > 1
        bare = (_letters(name), concept) in unlocated and not _LOCANTS.search(name)
        if not name.islower():  # a formula, which isomers may share
            return shared and len(name) > 3
        return common or shared or bare or bool(_PLURAL.fullmatch(name))

    return [e._replace(concept="") if is_vague(e.name, e.concept) else e for e in entries]


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


def _concept(names: list[str], numbered: list[str | None], by_name: dict[str, str]) -> str:
    """A compound's id: by its preferred name, or else where two of its numbers and names agree."""
    synonyms = {by_name.get(name.lower()) for name in names}
    agreed = (id_ for id_ in numbered if id_ and (id_ in synonyms or numbered.count(id_) > 1))
    return by_name.get(names[0].lower()) or next(agreed, "")


def _entries(chemicals: ZipFile, indra: ZipFile, named: list[Entry]) -> Iterator[Entry]:
    by_name = {e.name.lower(): e.concept for e in reversed(named) if e.type == CHEMICAL}
    current = set(by_name.values())
    pairs = [*indra_rows(indra, "pubchem_mesh_map")]
    pairs += [row[::-1] for row in indra_rows(indra, "mesh_cas_mappings")]
    by_number = {number: f"MESH:{id_}" for number, id_ in pairs if f"MESH:{id_}" in current}
    for table in _TABLES:
        for line in chemicals.read(f"chemicals/Identifiers/{table}.tsv").decode().splitlines():
            cid, cas, formula, _, _, _, _, _, *names = line.split("\t")
            concept = _concept(names, [by_number.get(cas), by_number.get(cid)], by_name)
            if re.fullmatch(r"[A-Z][a-z]?(\+\d?)?", formula) and formula not in _WORDS:
                concept = "" if "+" in formula else concept  # the linker gives an ion its element's
                symbol = re.sub(r"\+(\d)", r"\1+", formula)
                yield Entry(symbol, concept, CHEMICAL, Rank.ONTOLOGY)
            elif (pair := _TWO_ELEMENTS.fullmatch(formula)) and concept:
                # Formulas come in alphabetical order, and people write ZnO, not OZn.
                turned = re.fullmatch(r"(Br|Cl|F|I|O|S)\d?", pair[1])
                spelling = pair[2] + pair[1] if turned else formula
                acronym = spelling.isalpha() and spelling.isupper()  # as CS mostly is
                yield Entry(spelling, "" if acronym else concept, CHEMICAL, Rank.ONTOLOGY, True)
            for salt in salt_formulas(formula) if concept and not _ORGANIC.match(formula) else ():
                if not (salt.isalpha() and salt.isupper()):
                    yield Entry(salt, concept, CHEMICAL, Rank.ONTOLOGY, cased=True)
            for name in names:
                if _FORMULA.fullmatch(name) and table == "Inorganic db":
                    yield Entry(name, concept, CHEMICAL, Rank.ONTOLOGY, cased=True)
                elif concept and _USABLE_SYNONYM.fullmatch(name):
                    if len(name) >= 9 and name.isalpha():
                        yield Entry(name, concept, CHEMICAL, Rank.ONTOLOGY)
                    elif not _NOISE.fullmatch(name) and (
                        concept.startswith("MESH:D") or len(name) <= _LONGEST_RARE_NAME
                    ):
                        yield Entry(name, concept, CHEMICAL, Rank.LOOSE)
