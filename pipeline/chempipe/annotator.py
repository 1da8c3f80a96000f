"""The whole path from text to linked mentions, resident in memory."""

from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import torch

from chempipe.buffers import cut, list_offsets, string_buffers
from chempipe.features.tagger import Tagged, Tagger
from chempipe.linking.linker import Linker
from chempipe.network.model import Model
from chempipe.network.predictor import Predictor
from chempipe.schema import MENTION
from chempipe.text.spans import to_mentions

_BLOCK_BYTES = 10_000_000  # of text at a time: some 6,000 abstracts


def prepare_worker() -> None:
    """Set the calling thread up as one of many workers. Both settings hold for it alone."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # sharp softmaxes make denormals, which are slow


class Annotator:
    def __init__(
        self, model: Path, dictionary: Path, device: str = "cpu", *, plain: bool = False
    ) -> None:
        self.model = Model.load(model)
        self.model.network.to(device).requires_grad_(False).eval()
        self.predictor = Predictor(self.model, plain=plain)
        self.tagger = Tagger(dictionary, self.model.config.labels)
        config = self.model.config
        self.linker = Linker(self.tagger.dictionary, config.repair, config.types)

    def annotate(self, passages: pa.ListArray, tags: pa.Table | None = None) -> pa.ListArray:
        """For each document, a list of `schema.PASSAGE`, return a list of `schema.MENTION`.

        `tags` are the same documents' stored `schema.TAGS`, if there are any.
        """
        sizes = string_buffers(pc.struct_field(passages.flatten(), "text"))[0]
        blocks = [
            self.mentions(self.tagger.tag(passages[first:stop], tags and tags[first:stop]))
            for first, stop in pairwise(cut(sizes[list_offsets(passages)], _BLOCK_BYTES))
        ]
        return pa.concat_arrays(blocks) if blocks else pa.nulls(0, pa.list_(MENTION))

    def mentions(self, tagged: Tagged) -> pa.ListArray:
        block = self.linker.repair(tagged.tokens, self.predictor.spans(tagged), tagged.tags)
        return to_mentions(tagged.passages, block.tokens, block.spans, self.linker.link(block))
