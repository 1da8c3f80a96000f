"""Where stored mentions lie among their documents' tokens."""

import numpy as np
import pyarrow as pa

from chempipe.formats.write.strings import Array
from chempipe.text.tokens import Tokens


def mention_tokens(
    tokens: Tokens, starts: Array, owners: Array, mentions: pa.StructArray
) -> tuple[Array, Array]:
    """Each mention's first token, and the token after its last.

    `starts` has each token's offset in its document, and `owners` each mention's document.
    """
    places = (tokens.passage_numbers() << 32) + starts
    passages = tokens.document_passages[owners] + mentions.field("passage").to_numpy()
    first, stop = (
        places.searchsorted((passages.astype(np.int64) << 32) + mentions.field(name).to_numpy())
        for name in ("start", "end")
    )
    return first, stop
