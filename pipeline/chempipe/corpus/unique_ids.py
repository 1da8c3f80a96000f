"""Which documents share an id, for the profile that needs each to have its own."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import CITATION, Fates, by_shard, key_column, kinds
from chempipe.corpus.records import Array
from chempipe.formats.write.strings import safe_ids


def count_earlier_uses(ledger: Ledger, fates: Fates) -> dict[str, Array]:
    """For each row, how many live documents had its id before it. Shards with none are left out.

    PubMed's records come first, so a citation always keeps its PMID.
    """
    others = [input_ for input_ in fates.inputs if not input_.keyed]
    if not others:
        return {}
    columns, counted, cited = [], [], []
    for input_ in fates.inputs:
        ids, live = key_column(ledger.root, input_, "id"), fates.live(input_)
        citations = kinds(ledger.root, input_) == CITATION
        cited += ids.filter(live & citations).chunks
        if not input_.keyed:
            counted.append(live & ~citations)
            columns.append(safe_ids(ids.filter(counted[-1]).combine_chunks()))
    encoded = pa.concat_arrays(columns).dictionary_encode()
    numbers = encoded.indices.to_numpy()

    order = numbers.argsort(kind="stable")
    uses = np.empty(len(numbers), np.int32)
    uses[order] = np.arange(len(order)) - numbers[order].searchsorted(numbers[order])
    pmids = pa.chunked_array(cited, pa.string())
    uses += np.isin(numbers, pc.index_in(pmids, encoded.dictionary).drop_null().to_numpy())

    by_row = np.zeros(sum(map(len, counted)), np.int32)
    by_row[np.concatenate(counted)] = uses
    parts = np.split(by_row, np.cumsum([input_.rows for input_ in others])[:-1])
    return {
        shard.key: part
        for input_, whole in zip(others, parts, strict=True)
        for shard, part in by_shard(input_, whole)
        if part.any()
    }
