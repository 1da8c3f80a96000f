"""The Arrow types that the stages hand to each other. Offsets count Unicode code points."""

import pyarrow as pa

INFONS = pa.map_(pa.string(), pa.string())

PASSAGE = pa.struct(
    [
        ("offset", pa.int32()),
        ("section", pa.string()),
        ("text", pa.string()),
        ("infons", INFONS),
    ]
)

# An annotation that came with the input. Its values are as given, and may not match the text.
ANNOTATION = pa.struct(
    [
        ("id", pa.string()),  # null in PubTator
        ("passage", pa.int32()),  # null if it belongs to the whole document
        ("locations", pa.list_(pa.struct([("offset", pa.int32()), ("length", pa.int32())]))),
        ("text", pa.string()),
        ("type", pa.string()),
        ("concept", pa.string()),  # such as D012345, MESH:D012345, A|B or -1; null if none
        ("infons", INFONS),  # all of BioC's; PubTator's seventh column on is "extra"
    ]
)

RELATION = pa.struct(
    [
        ("id", pa.string()),
        ("passage", pa.int32()),
        ("type", pa.string()),
        ("concepts", pa.list_(pa.string())),  # the pair that a PubTator row names, or empty
        ("nodes", pa.list_(pa.struct([("refid", pa.string()), ("role", pa.string())]))),
        ("infons", INFONS),  # all of BioC's; PubTator's fifth column on is "extra"
    ]
)

# No list or map in a document is null, nor is a passage's offset, section or text.
DOCUMENT = pa.schema(
    [
        ("id", pa.string()),  # as exported: the PMID of a citation
        ("pmid", pa.string()),  # null unless the input says that it is one
        ("pmcid", pa.string()),  # such as PMC1234567
        ("version", pa.int32()),  # 1 if not given
        ("year", pa.int32()),
        ("journal", pa.string()),
        ("language", pa.string()),  # the first, if there are several
        ("doi", pa.string()),
        ("publication_types", pa.list_(pa.string())),
        ("mesh_headings", pa.list_(pa.struct([("id", pa.string()), ("name", pa.string())]))),
        ("infons", INFONS),
        ("passages", pa.list_(PASSAGE)),  # a citation always has a "title" and an "abstract"
        ("annotations", pa.list_(ANNOTATION)),
        ("relations", pa.list_(RELATION)),
        ("license", pa.string()),  # its URL, or else its name or statement
    ]
)

MENTION = pa.struct(
    [
        ("passage", pa.int32()),  # index among the document's passages
        ("start", pa.int32()),  # the passage's offset plus the index in its text
        ("end", pa.int32()),
        ("text", pa.string()),
        ("type", pa.string()),
        ("concepts", pa.list_(pa.string())),  # such as MESH:D012345; several if composite
        ("score", pa.float32()),
        ("names", pa.list_(pa.string())),  # each concept's preferred name, or null if it has none
        ("linked_by", pa.string()),  # own, exact, learned or approximate; null without a concept
        ("sentence", pa.int32()),  # its number in the document, from 0
    ]
)

_LABELS = pa.list_(pa.dictionary(pa.int8(), pa.string()))

# One row a document, and one list item a token.
TAGS = pa.schema(
    [
        ("start", pa.list_(pa.int32())),
        ("length", pa.list_(pa.int32())),
        ("opens_sentence", pa.list_(pa.bool_())),
        ("pos", _LABELS),
        ("chunk", _LABELS),
        ("dictionary", _LABELS),
    ]
)
