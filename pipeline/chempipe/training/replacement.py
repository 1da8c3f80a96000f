"""More training documents, made by putting dictionary names in the place of mentions."""

import random
import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.drugs import drug_names
from chempipe.dictionary.names import CHEMICAL, LINKING_ONLY, TYPES, Rank
from chempipe.dictionary.store import Dictionary
from chempipe.entities import BY_NAME
from chempipe.evaluation.gold import Gold, Label
from chempipe.schema import PASSAGE

_SHARE = 0.4  # of a document's distinct mentions
_SHORTEST = 6  # shorter mentions are mostly abbreviations, which only their context explains
_POOL = 60_000  # names of a type
_TRADE_NAME, _CODE = r"^[A-Z][a-z]{4,9}$", r"^[A-Z]{2,4}[ -]?\d{3,6}$"
# Everyday words such as "patients" have none of these shapes.
_SHAPES = re.compile(
    r"(?P<binomial>[A-Z][a-z]+ [a-z]{3,})|(?P<shortened>[A-Z]\. [a-z]{3,})|"
    r"(?P<phrase>[\w-]+( [\w-]+){1,4})|(?P<symbol>(?=.+[A-Z0-9])[A-Za-z][\w-]{2,9})"
)


def with_replaced_mentions(
    gold: Gold, dictionary: Dictionary, copies: int, drug_share: float = 0.0
) -> Gold:
    """The documents, then `copies` of each. Within one, equal mentions get the same new name."""
    pools = _pools(dictionary, gold.types())
    if drug_share and (chemicals := pools.get(("Chemical", "name"))):
        count = int(len(chemicals) * drug_share / (1 - drug_share))
        chemicals += random.Random(0).choices(_drugs(dictionary), k=count)
    rng = random.Random(0)
    passages, labels = gold.passages.to_pylist(), list(gold.labels)
    for document, found in list(zip(passages, labels, strict=True)) * copies:
        chosen: dict[str, str] = {}
        copy, moved, shift = [], [], 0
        for passage in document:
            origin, text, done, pieces = passage["offset"], passage["text"], 0, list[str]()
            copy.append({**passage, "offset": origin + shift})
            for label in sorted(found):
                start, end = label.start - origin, label.end - origin
                if start < done or end > len(text):
                    continue
                old = text[start:end]
                if old.lower() not in chosen:
                    pool = pools.get((label.type, _shape(label.type, old)))
                    chosen[old.lower()] = rng.choice(pool) if pool and rng.random() < _SHARE else ""
                new = chosen[old.lower()] or old
                new = new[:1].upper() + new[1:] if old[0].isupper() else new
                moved.append(Label(label.start + shift, label.start + shift + len(new), label.type))
                pieces += text[done:start], new
                done, shift = end, shift + len(new) - len(old)
            copy[-1]["text"] = "".join(pieces) + text[done:]
        passages.append(copy)
        labels.append(moved)
    documents = pa.array(passages, pa.list_(PASSAGE))
    return Gold(ids=gold.ids * (copies + 1), passages=documents, labels=labels)


def _pools(dictionary: Dictionary, types: tuple[str, ...]) -> dict[tuple[str, str], list[str]]:
    """List the names that may stand in for mentions, by type and shape."""
    pools = defaultdict(list)
    for type_ in types:
        for name in _names(dictionary, type_):
            if shape := _shape(type_, name):
                pools[type_, shape].append(name)
    return pools


def _names(dictionary: Dictionary, type_: str) -> list[str]:
    """Return a type's preferred names in MeSH, or a sample of its better known names elsewhere."""
    if type_ in TYPES:
        table = dictionary.mesh_names.table.filter(
            (pc.field("rank") <= int(Rank.SUPPLEMENT))
            & (pc.field("rank") >= int(Rank.HEADING))
            & (pc.field("type") == TYPES.index(type_))
            & pc.match_substring_regex(pc.field("name"), r"^.{5,45}$")
            & ~pc.match_substring(pc.field("name"), ", ")
        )
        return [_lower(name) for name in _sample(table["name"].combine_chunks())]
    if type_ not in BY_NAME or not (grade := BY_NAME[type_].graded_names):
        return []
    graded = grade(dictionary)
    return _sample(graded.names.text.filter(graded.grades > 0))


def _drugs(dictionary: Dictionary) -> list[str]:
    """Return drugs' classes, vaccines and antibodies, and as many trade names and codes."""
    names = dictionary.mesh_names
    classes, certain = drug_names(names, dictionary.table("mesh"))
    others = names.strings("name").filter(
        (names.numbers("type") == CHEMICAL) & ~np.isin(names.numbers("rank"), LINKING_ONLY)
    )
    listed = [_lower(name) for name in _sample(classes.text.filter(certain))]
    for pattern in _TRADE_NAME, _CODE:
        listed += _sample(others.filter(pc.match_substring_regex(others, pattern)))[
            : len(listed) // 2
        ]
    return listed


def _sample(names: pa.StringArray) -> list[str]:
    sample: list[str] = names.take(
        np.random.default_rng(0).permutation(len(names))[:_POOL]
    ).to_pylist()
    return sample


def _shape(type_: str, name: str) -> str:
    """Say which names may replace this one. An empty shape is never replaced."""
    if type_ in TYPES:
        return "name" if len(name) >= _SHORTEST else ""
    match = _SHAPES.fullmatch(name)
    return match.lastgroup or "" if match else ""


def _lower(name: str) -> str:
    """MeSH capitalises every word of a heading."""
    return " ".join(w.lower() if len(w) > 3 and w.istitle() else w for w in name.split(" "))
