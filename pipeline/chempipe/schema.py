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

MENTION = pa.struct(
    [
        ("passage", pa.int32()),  # index among the document's passages
        ("start", pa.int32()),  # the passage's offset plus the index in its text
        ("end", pa.int32()),
        ("text", pa.string()),
        ("type", pa.string()),
        ("concepts", pa.list_(pa.string())),  # such as MESH:D012345; several if composite
        ("score", pa.float32()),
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
