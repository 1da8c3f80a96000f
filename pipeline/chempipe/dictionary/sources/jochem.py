"""Jochem, in the ErasmusMC ontology format."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from chempipe.dictionary.names import CHEMICAL
from chempipe.dictionary.sources.record import Record, prefixed
from chempipe.formats.read import open_text

SIGN = re.compile(r"\A\s*# ErasmusMC ontology|^ID .*\n(?:.*\n)*?TM ", re.MULTILINE)


def records(path: Path) -> Iterator[Record]:
    with open_text(path) as file:
        for _, lines in groupby(map(str.strip, file), "--".__eq__):
            fields = [(line[:2], line[3:]) for line in lines]
            record = Record(names=[], ids=[], type=CHEMICAL)
            for tag, value in fields:
                if tag == "DB" and value.startswith("MESH_"):
                    record.ids.append(prefixed(value))
                elif tag == "TM":
                    term, _, rest = value.partition("\t")
                    options = dict(re.findall(r"(\w+)=([^;]*)", rest))
                    if options.get("lang", "en") == "en":
                        # "ci" ignores case, and "no" (normalised) ignores more than that.
                        caseless = {"ci", "no"} & set(options.get("match", "").split(","))
                        (record.names if caseless else record.cased_names).append(term.strip())
            if (record.names or record.cased_names) and "NS" not in dict(fields):
                yield record
