"""Which documents share an id, for the profile that needs each to have its own."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates, by_shard, key_column
from chempipe.corpus.records import Array
from chempipe.formats.write.strings import safe_ids


def count_earlier_uses(ledger: Ledger, fates: Fates) -> dict[str, Array]:
    """For each row, how many live documents had its id before it. Shards with none are left out.

    PubMed's records come first, so a citation always keeps its PMID.
    """
    others = [input_ for input_ in fates.inputs if not input_.keyed]
    if not others:
        return {}
    columns = [key_column(ledger.root, input_, "id").combine_chunks() for input_ in others]
    encoded = pa.concat_arrays([safe_ids(column) for column in columns]).dictionary_encode()
    numbers = encoded.indices.to_numpy()

    order = numbers.argsort(kind="stable")
    uses = np.empty(len(numbers), np.int32)
    uses[order] = np.arange(len(order)) - numbers[order].searchsorted(numbers[order])

    cited = [
        key_column(ledger.root, i, "id").filter(fates.live(i)) for i in fates.inputs if i.keyed
    ]
    pmids = pa.chunked_array([chunk for column in cited for chunk in column.chunks], pa.string())
    uses += np.isin(numbers, pc.index_in(pmids, encoded.dictionary).drop_null().to_numpy())

    parts = np.split(uses, np.cumsum([input_.rows for input_ in others])[:-1])
    return {
        shard.key: part
        for input_, whole in zip(others, parts, strict=True)
        for shard, part in by_shard(input_, whole)
        if part.any()
    }
