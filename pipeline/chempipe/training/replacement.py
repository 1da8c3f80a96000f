"""More training documents, made by putting dictionary names in the place of mentions."""

import random

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.names import TYPES, Rank
from chempipe.dictionary.store import Dictionary
from chempipe.evaluation.gold import Gold, Label
from chempipe.schema import PASSAGE

_SHARE = 0.4  # of a document's distinct mentions
_SHORTEST = 6  # shorter mentions are mostly abbreviations, which only their context explains


def with_replaced_mentions(gold: Gold, dictionary: Dictionary, copies: int) -> Gold:
    """The documents, then `copies` of each. Within one, equal mentions get the same new name."""
    table = dictionary.mesh_names.table.filter(
        (pc.field("rank") <= int(Rank.SUPPLEMENT))
        & (pc.field("rank") >= int(Rank.HEADING))
        & pc.match_substring_regex(pc.field("name"), r"^.{5,45}$")
        & ~pc.match_substring(pc.field("name"), ", ")
    )
    names = {
        type_: table.filter(pc.field("type") == number)["name"].to_pylist()
        for number, type_ in enumerate(TYPES)
    }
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
                    apt = len(old) >= _SHORTEST and names.get(label.type) and rng.random() < _SHARE
                    chosen[old.lower()] = _lower(rng.choice(names[label.type])) if apt else ""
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


def _lower(name: str) -> str:
    """MeSH capitalises every word of a heading."""
    return " ".join(w.lower() if len(w) > 3 and w.istitle() else w for w in name.split(" "))
