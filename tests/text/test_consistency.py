import numpy as np
import pyarrow as pa

from chempipe.text.consistency import count_inconsistent, tag_repeats
from chempipe.text.spans import Spans
from chempipe.text.tokens import tokenise_texts


def test_a_name_tagged_twice_is_tagged_throughout_its_own_document():
    tokens = tokenise_texts(pa.array(["VK2 and VK2 and VK2 and zinc and zinc", "VK2"]))
    first, stop = np.array([[0, 3, 9], [2, 5, 10]], np.int32)
    kinds, scores = np.zeros(3, np.int32), np.ones(3, np.float32)
    spans = Spans(types=("Chemical",), first=first, stop=stop, type=kinds, score=scores)
    repaired = tag_repeats(tokens, spans)
    assert (repaired.first.tolist(), repaired.stop.tolist()) == ([0, 3, 6, 9], [2, 5, 8, 10])
    assert (count_inconsistent(tokens, spans), count_inconsistent(tokens, repaired)) == (2, 1)
