"""BioC, in XML or JSON. One walk over the tables fills in either syntax's templates."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.flat import Flat, column
from chempipe.formats.write.strings import (
    JSON_ESCAPES,
    Array,
    concat,
    gather,
    ranks,
    rounded,
    translate,
    unnest,
)


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """In a template, `$name` stands for a column."""

    escapes: Mapping[str, str]
    joiner: str
    head: str
    tail: str
    document: str
    passage: str
    annotation: str
    location: str
    relation: str
    node: str
    infon: str


XML = Syntax(
    escapes={
        **{"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"},
        **dict.fromkeys(map(chr, [*range(32), 0xFFFE, 0xFFFF]), " "),  # XML cannot hold these
        **{character: f"&#{ord(character)};" for character in "\t\n\r"},
    },
    joiner="",
    head='<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    "<collection><source>chempipe</source><date/><key/>\n",
    tail="</collection>\n",
    document="<document><id>$id</id>$infons\n$passages$annotations$relations</document>\n",
    passage="<passage>$infons<offset>$offset</offset><text>$text</text>\n"
    "$annotations$relations</passage>\n",
    annotation='<annotation id="$id">$infons$locations<text>$text</text></annotation>\n',
    location='<location offset="$offset" length="$length"/>',
    relation='<relation id="$id">$infons$nodes</relation>\n',
    node='<node refid="$refid" role="$role"/>',
    infon='<infon key="$key">$value</infon>',
)

JSON = Syntax(
    escapes=JSON_ESCAPES,
    joiner=",",
    head='{"source":"chempipe","date":"","key":"","infons":{},"documents":[',
    tail="\n]}\n",
    document='\n{"id":"$id","infons":{$infons},"passages":[$passages],'
    '"annotations":[$annotations],"relations":[$relations]}',
    passage='{"offset":$offset,"infons":{$infons},"text":"$text","sentences":[],'
    '"annotations":[$annotations],"relations":[$relations]}',
    annotation='{"id":"$id","infons":{$infons},"text":"$text","locations":[$locations]}',
    location='{"offset":$offset,"length":$length}',
    relation='{"id":"$id","infons":{$infons},"nodes":[$nodes]}',
    node='{"refid":"$refid","role":"$role"}',
    infon='"$key":"$value"',
)

_DETAILS = ("pmid", "pmcid", "year", "journal", "language", "doi", "license")


def bioc_documents(flat: Flat, syntax: Syntax) -> pa.StringArray:
    """Each document's element or object."""
    writer = _Writer(flat, syntax)
    documents, passages = flat.documents, flat.passages
    annotations = writer.share_out(writer.annotations(), flat.annotations)
    relations = writer.share_out(writer.relations(), flat.relations)
    section = pc.if_else(pc.equal(passages["section"], ""), None, passages["section"])
    elements = _fill(
        syntax.passage,
        infons=writer.infons(passages["infons"], {"type": section}, replacing=False),
        offset=passages["offset"],
        text=writer.escape(passages["text"]),
        annotations=annotations[0],
        relations=relations[0],
    )
    details = {name: concat(documents[name]) for name in _DETAILS}
    return _fill(
        syntax.document,
        id=writer.escape(documents["id"]),
        infons=writer.infons(documents["infons"], details, replacing=False),
        passages=gather(elements, column(passages, "document"), len(documents), syntax.joiner),
        annotations=annotations[1],
        relations=relations[1],
    )


class _Writer:
    def __init__(self, flat: Flat, syntax: Syntax) -> None:
        self._flat, self._syntax = flat, syntax

    def escape(self, strings: pa.StringArray) -> pa.StringArray:
        return translate(strings, self._syntax.escapes)

    def annotations(self) -> pa.StringArray:
        table, syntax = self._flat.annotations, self._syntax
        owners, places = unnest(table["locations"])
        locations = _fill(syntax.location, offset=places.field(0), length=places.field(1))
        own = {
            "type": table["type"],
            self._flat.profile.infon: table["concept"],
            "name": table["name"],
            "score": rounded(table["score"]),
        }
        return _fill(
            syntax.annotation,
            id=self._ids(table, "T"),
            infons=self.infons(table["infons"], own, replacing=True),
            locations=gather(locations, owners, len(table), syntax.joiner),
            text=self.escape(table["text"]),
        )

    def relations(self) -> pa.StringArray:
        table, syntax = self._flat.relations, self._syntax
        owners, ends = unnest(table["nodes"])
        refid, role = (self.escape(field) for field in ends.flatten())
        nodes = _fill(syntax.node, refid=refid, role=role)
        # A PubTator row has no nodes and no infons: BioRED's BioC names its pair like this.
        bare = pc.and_(
            pc.is_null(table["id"]), pc.equal(pc.list_value_length(table["concepts"]), 2)
        )
        pairs = pc.if_else(bare, table["concepts"], pa.scalar([None, None], table["concepts"].type))
        own = {"type": table["type"]} | {
            f"entity{i + 1}": pc.list_element(pairs, i) for i in (0, 1)
        }
        return _fill(
            syntax.relation,
            id=self._ids(table, "R"),
            infons=self.infons(table["infons"], own, replacing=False),
            nodes=gather(nodes, owners, len(table), syntax.joiner),
        )

    def infons(self, given: pa.MapArray, own: dict[str, pa.Array], replacing: bool) -> pa.Array:
        """Our `own` infons, then those `given`. `replacing` says which wins a key in both."""
        syntax = self._syntax
        owners, items = unnest(given)
        keys, values = items.flatten()
        kept, parts = np.ones(len(owners), np.bool_), []
        for key, value in own.items():
            same = pc.equal(keys, key).to_numpy(zero_copy_only=False)
            if replacing:
                kept &= ~(same & value.is_valid().to_numpy(zero_copy_only=False)[owners])
            elif same.any():
                value = pc.if_else(np.isin(np.arange(len(given)), owners[same]), None, value)
            parts.append(_fill(syntax.infon + syntax.joiner, key=key, value=self.escape(value)))
        if len(owners):
            pairs = {"key": self.escape(keys), "value": self.escape(values.fill_null(""))}
            infons = _fill(syntax.infon + syntax.joiner, **pairs).filter(kept)
            parts.append(gather(infons, owners[kept], len(given)))
        joined = pc.binary_join_element_wise(*parts, "", null_handling="replace")
        return pc.ascii_rtrim(joined, syntax.joiner) if syntax.joiner else joined

    def share_out(self, items: pa.StringArray, table: pa.RecordBatch) -> tuple[pa.Array, pa.Array]:
        """What each passage holds, and what each document holds outside its passages."""
        flat, joiner = self._flat, self._syntax.joiner
        passages, documents = column(table, "passage"), column(table, "document")
        loose = passages < 0
        inside = items.filter(~loose) if loose.any() else items
        return (
            gather(inside, passages[~loose], len(flat.passages), joiner),
            gather(items.filter(loose), documents[loose], len(flat.documents), joiner),
        )

    def _ids(self, table: pa.RecordBatch, prefix: str) -> pa.StringArray:
        """The input's ids stay, since relations name them.

        New ones get a prefix that none in their document has: `T`, or else `TT`, and so on.
        """
        given = (self._flat.annotations, self._flat.relations)
        repeats = np.ones(len(self._flat.documents), np.int64)
        for length in itertools.count(1):
            taken = np.zeros(len(repeats), np.bool_)
            for other in given:
                like = pc.match_substring_regex(other["id"], f"^{prefix * length}[0-9]+$")
                taken[other["document"].filter(like).to_numpy()] = True
            if not (taken := taken & (repeats == length)).any():
                break
            repeats += taken
        owners = column(table, "document")
        new = concat(pc.binary_repeat(prefix, repeats[owners]), ranks(owners) + 1)
        return pc.coalesce(self.escape(table["id"]), new)


def _fill(template: str, **columns: pa.Array | Array | str) -> pa.StringArray:
    pieces = re.split(r"\$([a-z]+)", template)
    return concat(*(columns[piece] if i % 2 else piece for i, piece in enumerate(pieces)))
