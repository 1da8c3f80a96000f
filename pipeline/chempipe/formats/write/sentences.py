"""Documents cut into the sentences that have mentions."""

import numpy as np
import pyarrow as pa

from chempipe.formats.write.strings import unnest
from chempipe.formats.write.token_places import mention_tokens
from chempipe.text.spans import span_texts
from chempipe.text.tokens import passage_offsets, tokenise


def sentences(documents: pa.RecordBatch) -> pa.RecordBatch:
    """A row for each sentence that has a mention. `documents` has `id`, `passages` and `mentions`.

    The text is split again, since the corpus does not store its sentences' borders. A mention that
    runs past the end of its sentence takes the sentence's text along.
    """
    tokens = tokenise(documents["passages"])
    offsets = passage_offsets(documents["passages"], tokens)
    owners, mentions = unnest(documents["mentions"])
    first, stop = mention_tokens(tokens, offsets + tokens.start, owners, mentions)
    numbers, heads = np.unique(tokens.sentences.searchsorted(first, "right") - 1, return_index=True)
    opening = tokens.sentences[numbers]
    closing = np.maximum(tokens.sentences[numbers + 1], np.maximum.reduceat(stop, heads))
    borders = np.append(heads, len(mentions)).astype(np.int32)
    return pa.record_batch(
        {
            "id": documents["id"].take(owners[heads]),
            "sentence": numbers - tokens.sentences.searchsorted(tokens.documents[owners[heads]]),
            "passage": mentions.field("passage").take(heads),
            "start": offsets[opening] + tokens.start[opening],
            "end": offsets[opening] + tokens.end[closing - 1],
            "text": span_texts(tokens, opening, closing),
            "mentions": pa.ListArray.from_arrays(borders, mentions),
        }
    )
