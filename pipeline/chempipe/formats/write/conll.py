"""CoNLL: a line a token, with its offsets, its three tags and its BIO label."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.strings import concat, gather, unnest
from chempipe.formats.write.token_places import mention_tokens
from chempipe.text.spans import span_texts
from chempipe.text.tokens import Tokens, tokenise


def conll(documents: pa.RecordBatch) -> pa.StringArray:
    """Each document's block. `documents` has the columns of `schema.TAGS` too."""
    tokens = tokenise(documents["passages"])
    index = np.arange(len(tokens), dtype=np.int32)
    owners, start = unnest(documents["start"])
    closes = np.append(documents["opens_sentence"].flatten().to_numpy(zero_copy_only=False), True)
    cells = [
        span_texts(tokens, index, index + 1),
        start,
        pc.add(start, documents["length"].flatten()),
        *(documents[name].flatten() for name in ("pos", "chunk", "dictionary")),
    ]
    lines = concat(
        *(part for cell in cells for part in (cell, "\t")),
        _labels(tokens, start, documents["mentions"]),
        pa.array(["\n", "\n\n"]).take(closes[1:].view(np.int8)),
    )
    blocks = gather(lines, owners, len(documents))
    return concat("-DOCSTART- ", documents["id"], "\n\n", blocks)


def _labels(tokens: Tokens, starts: pa.Int32Array, lists: pa.ListArray) -> pa.StringArray:
    owners, mentions = unnest(lists)
    first, stop = mention_tokens(tokens, starts.to_numpy(), owners, mentions)
    types = mentions.field("type").dictionary_encode()
    inside = 2 * types.indices.to_numpy() + 2
    steps = np.zeros(len(tokens) + 1, np.int32)
    steps[first] += inside
    steps[stop] -= inside
    labels = steps.cumsum()[:-1]
    labels[first] -= 1
    names = [f"{prefix}-{kind}" for kind in types.dictionary.to_pylist() for prefix in "BI"]
    return pa.array(["O", *names]).take(labels)
