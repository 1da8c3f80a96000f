"""Reads a variant's description, in HGVS or in words, into tmVar's form."""

import re
from typing import NamedTuple

from chempipe.linking.codons import RESIDUE_OF

_AMINO_ACIDS = {
    "A": "ala alanine",
    "C": "cys cysteine",
    "D": "asp aspartate aspartic",
    "E": "glu glutamate glutamic",
    "F": "phe phenylalanine",
    "G": "gly glycine",
    "H": "his histidine",
    "I": "ile isoleucine",
    "K": "lys lysine",
    "L": "leu leucine",
    "M": "met methionine",
    "N": "asn asparagine",
    "P": "pro proline",
    "Q": "gln glutamine",
    "R": "arg arginine",
    "S": "ser serine",
    "T": "thr threonine",
    "V": "val valine",
    "W": "trp tryptophan",
    "Y": "tyr tyrosine",
    "X": "ter term stop termination",
}
_RESIDUES = {name: letter for letter, names in _AMINO_ACIDS.items() for name in names.split()}
_BASES = {"adenine": "A", "cytosine": "C", "guanine": "G", "thymine": "T"}
_BASES |= {"adenosine": "A", "cytidine": "C", "guanosine": "G", "thymidine": "T"}
_COUNTS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(n) for n, word in enumerate(_COUNTS.split(), 1)} | {"single": "1"}
_LONGEST = 500  # characters: the patterns' time grows with the square of a mention's length

_RESIDUE_NAME = re.compile(
    f"(?i)({'|'.join(sorted(_RESIDUES, key=len, reverse=True))})(?: acid| codon)?"
)
_SEQUENCE = re.compile(r"^\(?([cgmnpr])t? ?\. ?|^([cgp])(?=\d|[A-Z][a-z]{0,2}\d)")
_ARROW = re.compile(r"-*>|→|⟶|=>|-to-|(?<=[A-Z\d]) to (?=[A-Z])")
_SMALL_BASES = re.compile(r"(?<![A-Za-z])[acgt] ?> ?[acgt]\b")
_ROMAN = "I II III IV V VI VII VIII IX X".split()  # noqa: SIM905
_ROMAN_INTRON = re.compile(rf"IVS[ -]?({'|'.join(_ROMAN)})\b")

# These read descriptions without spaces, in which a residue is one letter.
_PLACE = r"(?:IVS\d+)?[-+*]?\d+(?:[-+]\d+)?"
_RANGE = rf"(?P<place>{_PLACE}(?:_{_PLACE})?)"
_SUBSTITUTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"{_RANGE}(?P<old>[A-Z]+)[>/](?P<new>[A-Z]+)",
        rf"(?P<old>[A-Z])[>-]??{_RANGE}[>-]?(?P<new>[A-Z=])",
        rf"(?P<old>[A-Z]{{1,3}})[>/](?P<new>[A-Z]{{1,3}}){_RANGE}?",
    )
]
_REPEAT = re.compile(r"([ACGT]{2,})(\d{1,2}|n)")  # (CAG)12
_FRAMESHIFT = re.compile(r"([A-Z])?(\d+)([A-Z])??fsX?(\d*)X?")
_EDIT = r"(?P<edit>delins|insdel|ins/del|del/ins|del|ins|dup|[Dd]elta)"
_EDITS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<old>[A-Z])(?P<place>\d+)(?:[_-][A-Z](?P<last>\d+))?{_EDIT}(?P<new>[A-Z]*|\d*)",
        rf"{_RANGE}?{_EDIT}(?P<new>[A-Z]*|\d*)(?:bp)?",
        rf"{_EDIT}(?P<old>[A-Z])(?P<place>\d+)",
        rf"{_EDIT}{_RANGE}(?P<new>[A-Z]+)",
    )
]
_DELETION_INSERTION = re.compile(r"del[A-Z\d]*ins")
_ALLELES = [
    re.compile(pattern)
    for pattern in (rf"(?P<old>[A-Z]){_RANGE}", rf"{_RANGE}(?P<old>[A-Z])(?P<new>[A-Z])?")
]
_EITHER = ("AG", "GA", "AT", "TA", "GC", "CG")  # residues that one changed base can swap
_KINDS = {"del": "DEL", "ins": "INS", "dup": "DUP", "delta": "DEL"}

# These read descriptions in words.
_WORDS = re.compile(r"[A-Za-z]+|(?<![A-Za-z\d])[-+]?\d[\d,]*(?:\.\d+)?|\d+")
_ASIDES = re.compile(r"(?i)\b(exon|intron) \w+|(?<=ine|cid|top|han) \([A-Z]{1,3}\)")
_INTRON = re.compile(r"(?i)intron (\d+)")
_SIZE = re.compile(r"(?i)([\d.,]+|[a-z]+)[ -]?(kb|mb|bp|base|nucleotide|nt\b|amino)")
_EDIT_WORDS = {
    "INDEL": r"indel|ins\w*[/-]del|del\w*[/-]ins",
    "DEL": "delet",
    "INS": "insert",
    "DUP": "duplicat|repeat",
}


class Form(NamedTuple):
    """A variant as tmVar describes it. What the text does not give is empty."""

    sequence: str  # p for a protein, c for coding DNA, g for genomic, and so on
    kind: str  # SUB, DEL, INS, INDEL, DUP, FS or Allele
    place: str = ""
    old: str = ""  # the residues or bases that were there
    new: str = ""  # those that replace them, are added or are lost; or how many
    stop: str = ""  # after how many residues a frameshift ends the protein; or how many repeats
    precise: bool = True  # false for an edit in words, whose numbers may be places or counts
    ambiguous: bool = False  # whether the bases may be residues, as in G12C

    def __str__(self) -> str:
        fields = {
            "SUB": (self.old, self.place, self.new),
            "FS": (self.old, self.place, self.new, self.stop),
            "Allele": (self.old, self.place),
            "DUP": (self.place, self.new, self.stop),
        }.get(self.kind, (self.place, self.new or self.old))
        return "|".join((self.sequence, self.kind, *fields))

    def hgvs(self) -> str | None:
        """Return the HGVS description, with one letter a residue, if the text gives enough."""
        protein, edit = self.sequence == "p", self.kind.lower().replace("indel", "delins")
        if not re.fullmatch(r"[-+*_\d]+", self.place) or self.kind == "Allele" or not self.precise:
            return None
        if self.kind == "SUB":
            change = f"{self.old}{self.place}" if protein else f"{self.place}{self.old}>"
            return f"{self.sequence}.{change}{self.new}"
        if self.kind == "FS":
            return f"p.{self.old}{self.place}{self.new}fs{self.stop and 'X'}{self.stop}"
        start = self.old if "_" not in self.place else ""
        return f"{self.sequence}.{start}{self.place}{edit}{self.new}"


def rs_number(text: str) -> str | None:
    """Return the digits of a mention that is an rs number, perhaps with its alleles after it."""
    match = re.fullmatch(r"(?i)(?:rs|ref\w* ?SNP\D*)[ #:-]?(\d{2,12})(?!\d).*", text)
    return match and match[1]


def read_form(text: str) -> Form | None:
    """Return the form of a folded mention, or None if it says too little."""
    if len(text) > _LONGEST:
        return None
    given = _SEQUENCE.match(text)
    sequence = (given[1] or given[2]) if given else ""
    rest = _ARROW.sub(">", text[given.end() if given else 0 :])
    rest = _SMALL_BASES.sub(lambda match: match[0].upper(), rest)
    rest = _ROMAN_INTRON.sub(lambda match: f"IVS{_ROMAN.index(match[1]) + 1}", rest)
    rest, residues = _RESIDUE_NAME.subn(lambda match: _RESIDUES[match[1].lower()], rest)
    rest = re.sub(r"(?<=[\ds])\*(?=\d*\)?$)", "X", re.sub(r"^(nt|nucleotide)\b", "", rest))
    rest = _DELETION_INSERTION.sub("delins", re.sub(r"[ ()\[\],]", "", rest))
    form = _symbolic(rest, sequence or "p" * bool(residues)) or _in_words(text, sequence)
    if form and form.kind == "SUB" and {form.old, form.new} <= RESIDUE_OF.keys():
        codon = form.place.removeprefix("CODON")
        if codon != form.place:  # "codon 26, GAG-->GCG"
            return Form("p", "SUB", codon, RESIDUE_OF[form.old], RESIDUE_OF[form.new])
    if form and (intron := _INTRON.search(text)) and form.place[:1] in ("+", "-"):
        return form._replace(place=f"IVS{intron[1]}{form.place}")
    if form and form.sequence == "p" and residues:  # in Tyr-175 the dash is no minus
        return form._replace(place=form.place.lstrip("-"))
    if form and not sequence and form.old + form.new in _EITHER and re.fullmatch(r".\d+.", rest):
        return form._replace(ambiguous=True)
    return form


def _guess(*letters: str) -> str:
    """Bases are also residues' letters, but are far commoner in such a place."""
    return "c" if set("".join(letters)) <= set("ACGTU0123456789") else "p"


def _symbolic(text: str, sequence: str) -> Form | None:
    if match := _REPEAT.fullmatch(text):
        return Form(sequence or "c", "DUP", new=match[1], stop=match[2])
    if match := _FRAMESHIFT.fullmatch(text):
        old, place, new, stop = (part or "" for part in match.groups())
        return Form("p", "FS", place, old, new, stop)
    for patterns, kind in (_SUBSTITUTIONS, "SUB"), (_EDITS, ""), (_ALLELES, "Allele"):
        for match in filter(None, (pattern.fullmatch(text) for pattern in patterns)):
            parts = match.groupdict("")
            old, new, place = (parts.get(key, "") for key in ("old", "new", "place"))
            if not kind:
                kind = _KINDS.get(parts["edit"].lower(), "INDEL")
                if parts.get("last"):
                    place += f"_{parts['last']}"
                elif (ends := re.fullmatch(r"(\d+)-(\d+)", place)) and int(ends[1]) < int(ends[2]):
                    place = place.replace("-", "_")  # a range, and not a place in an intron
                return Form(
                    sequence or ("p" if old else _guess(new)),
                    kind,
                    place,
                    *(old, new) if not parts.get("last") else ("", new),
                )
            if kind == "Allele":  # two letters are a genotype
                old, new = old + new, ""
            return Form(sequence or _guess(old, new), kind, place, old, new.replace("=", old))
    return None


def _in_words(text: str, sequence: str) -> Form | None:
    """Read "glycine to serine at codon 12", or "a 4-bp deletion at position 88"."""
    text = _ASIDES.sub("", text)
    size = _SIZE.search(text)
    count = size and _NUMBERS.get(size[1].lower(), size[1].replace(",", ""))
    if size and count and count[0].isdigit():
        count += {"kb": "K", "mb": "M"}.get(size[2].lower(), "")
        words = _WORDS.findall(text[: size.start()] + " " + text[size.end() :])
    else:
        count, words = "", _WORDS.findall(text)
    places = [word.replace(",", "") for word in words if word.rstrip(",")[-1].isdigit()]
    residues = [_RESIDUES[word.lower()] for word in words if word.lower() in _RESIDUES]
    bases = [
        _BASES.get(w.lower(), w) for w in words if re.fullmatch("[ACGT]+", _BASES.get(w.lower(), w))
    ]
    letters = residues if len(residues) > 1 or not bases else bases
    sequence = sequence or ("p" if (letters is residues and residues) or "amino" in text else "c")
    for kind, sign in _EDIT_WORDS.items():
        if re.search(sign, text, re.IGNORECASE):
            new = "".join(dict.fromkeys(letters) if letters is bases else letters) or count
            place = "_".join(places[:1] + places[1:][-1:])
            return Form(sequence, kind, place, "", new, precise=False) if place or new else None
    if len(set(places)) > 1:
        return None
    place = places[0] if places else ""
    if sequence != "p" and place and "codon" in text.lower():
        place = f"CODON{place}"
    if len(letters) > 1:
        old, new = letters[1::-1] if " for " in text else letters[:2]
        return Form(sequence, "SUB", place, old, new)
    return Form(sequence, "Allele", place, letters[0]) if letters and place else None
