"""CoNLL: a line a token, with its offsets, its three tags and its BIO label."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.strings import Array, concat, gather, unnest
from chempipe.formats.write.token_places import mention_tokens
from chempipe.text.spans import span_texts
from chempipe.text.tokens import Tokens, split_tokens, tokenise


def conll(documents: pa.RecordBatch) -> pa.StringArray:
    """Each document's block. `documents` has the columns of `schema.TAGS` too."""
    whole = tokenise(documents["passages"])
    owners, starts = unnest(documents["start"])
    tokens, source = _cut_at_mentions(whole, starts.to_numpy(), documents["mentions"])
    index = np.arange(len(tokens), dtype=np.int32)
    start = starts.to_numpy()[source] + tokens.start - whole.start[source]
    halves = tokens.start != whole.start[source]
    opens = documents["opens_sentence"].flatten().to_numpy(zero_copy_only=False)
    closes = np.append(opens[source] & ~halves, True)
    cells = [
        span_texts(tokens, index, index + 1),
        start,
        start + tokens.end - tokens.start,
        *(_tags(documents[name], source, halves) for name in ("pos", "chunk", "dictionary")),
    ]
    lines = concat(
        *(part for cell in cells for part in (cell, "\t")),
        _labels(tokens, start, documents["mentions"]),
        pa.array(["\n", "\n\n"]).take(closes[1:].view(np.int8)),
    )
    blocks = gather(lines, owners[source], len(documents))
    return concat("-DOCSTART- ", documents["id"], "\n\n", blocks)


def _cut_at_mentions(tokens: Tokens, starts: Array, lists: pa.ListArray) -> tuple[Tokens, Array]:
    """Cut the tokens in which a mention starts or ends, as in `KRASG12C`.

    Also return for each new token the old one that it came from.
    """
    owners, mentions = unnest(lists)
    first, stop = mention_tokens(tokens, starts, owners, mentions)
    start, end = (mentions.field(name).to_numpy() for name in ("start", "end"))
    late = starts.take(first, mode="clip") != start
    holder = np.append(first[late], stop) - 1
    kept = np.append(start[late], end) - starts[holder]
    inside = kept < tokens.end[holder] - tokens.start[holder]
    tokens, moved = split_tokens(tokens, np.unique((tokens.start_byte[holder] + kept)[inside]))
    return tokens, np.repeat(np.arange(len(moved) - 1), np.diff(moved))


def _tags(lists: pa.ListArray, source: Array, halves: Array) -> pa.StringArray:
    """The second half of a cut token goes on with its first half's tag."""
    tags = lists.flatten().take(source).cast(pa.string())
    continued = pc.replace_substring_regex(tags.filter(halves), "^B-", "I-")
    return pc.replace_with_mask(tags, pa.array(halves), continued)


def _labels(tokens: Tokens, starts: Array, lists: pa.ListArray) -> pa.StringArray:
    owners, mentions = unnest(lists)
    first, stop = mention_tokens(tokens, starts, owners, mentions)
    types = mentions.field("type").dictionary_encode()
    inside = 2 * types.indices.to_numpy() + 2
    steps = np.zeros(len(tokens) + 1, np.int32)
    steps[first] += inside
    steps[stop] -= inside
    labels = steps.cumsum()[:-1]
    labels[first] -= 1
    names = [f"{prefix}-{kind}" for kind in types.dictionary.to_pylist() for prefix in "BI"]
    return pa.array(["O", *names]).take(labels)
