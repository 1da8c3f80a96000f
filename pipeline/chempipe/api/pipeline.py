"""Annotating strings and bioc documents."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, overload

import pyarrow as pa
import torch

from chempipe import bundles
from chempipe.annotator import Annotator
from chempipe.api.batches import batches, check_stream, check_text
from chempipe.api.thread import in_own_thread
from chempipe.buffers import list_offsets
from chempipe.errors import UsageError
from chempipe.formats.read.records import Passage
from chempipe.formats.write.options import PROFILES
from chempipe.schema import PASSAGE

if TYPE_CHECKING:
    from bioc import BioCCollection, BioCDocument

# It takes every kernel's path, so that the caller's first text waits for none to load.
_WARM_UP = (
    "Zorbamine (ZBM) and aspirin caused renal and hepatic failure. ZBM eased ashtma in mice, "
    "E. coli and HeLa cells with BRAF V600E, KRASG12C or ERK1/2."
)


@dataclass(frozen=True, slots=True)
class Mention:
    """A name in a text, and what it stands for.

    `text` is `source[start:end]`. `concepts` holds ids such as `MESH:D001241`: none if the mention
    is not linked, and several if it is composite or a variant. `names` has each one's preferred
    name. `linked_by` is "own", "exact", "learned" or "approximate", or None without a concept.
    `score` is the probability of the span and type. `sentence` counts from 0.
    """

    start: int
    end: int
    text: str
    type: str
    concepts: tuple[str, ...]
    score: float
    names: tuple[str | None, ...] = ()
    linked_by: str | None = None
    sentence: int = 0


class Pipeline:
    """A loaded model and dictionary, as `load` gives them. Threads may share one."""

    def __init__(self, annotator: Annotator) -> None:
        self._annotator = annotator

    @property
    def types(self) -> tuple[str, ...]:
        """The types of mention that the model finds."""
        return self._annotator.model.config.types

    # A str is an iterable of str too: the first signature that fits is the one meant.
    @overload
    def annotate(self, texts: str) -> list[Mention]: ...  # type: ignore[overload-overlap]
    @overload
    def annotate(self, texts: Iterable[str]) -> Iterator[list[Mention]]: ...
    def annotate(self, texts: str | Iterable[str]) -> list[Mention] | Iterator[list[Mention]]:
        """One string's mentions, in text order. For many strings, a lazy list for each."""
        if isinstance(texts, str):
            return next(self._stream([check_text(texts, "The text")]))
        return self._stream(check_stream(texts))

    def annotate_bioc(
        self,
        documents: "BioCDocument | BioCCollection | Iterable[BioCDocument]",
        *,
        profile: str = "pubtator3",
    ) -> None:
        """Add annotations in place, with types and ids spelled as in `export --profile`."""
        from chempipe.api.bioc_documents import add_annotations, read_documents

        if profile not in PROFILES:
            raise UsageError(f"{profile}: not a profile. Give one of {', '.join(PROFILES)}.")
        for batch in batches(read_documents(documents)):
            targets, passages = zip(*batch, strict=True)
            add_annotations(targets, *self._run(passages), profile)

    def _stream(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        for batch in batches((None, [Passage(0, "", text)]) for text in texts):
            _, found = self._run([passages for _, passages in batch])
            _, *columns = (column.to_pylist() for column in found.flatten().flatten())
            mentions = [
                Mention(start, end, text, type_, tuple(ids), score, tuple(names), how, number)
                for start, end, text, type_, ids, score, names, how, number in zip(
                    *columns, strict=True
                )
            ]
            for first, stop in pairwise(list_offsets(found).tolist()):
                yield mentions[first:stop]

    def _run(self, documents: Sequence[Sequence[Passage]]) -> tuple[pa.ListArray, pa.ListArray]:
        """The documents as Arrow holds them, and their mentions."""

        def work() -> pa.ListArray:
            with _current(self._annotator.model.network.device):
                return self._annotator.annotate(passages)

        passages = pa.array(documents, pa.list_(PASSAGE))
        return passages, in_own_thread(work)


def load(
    model: str | Path = "default", *, dictionary: str | Path | None = None, device: str = "cpu"
) -> Pipeline:
    """Load a bundled model, or a folder that `chempipe train` wrote.

    `dictionary` is a file that `chempipe dictionary build` wrote, in place of the bundled one.
    `device` is "cpu", "cuda" or such as "cuda:1".
    """
    folder, chosen = bundles.find_model(model), _find_device(device)
    names = bundles.DICTIONARY if dictionary is None else Path(dictionary)

    def work() -> Annotator:
        with _current(chosen):
            return Annotator(folder, names, str(chosen))

    pipeline = Pipeline(in_own_thread(work))
    pipeline.annotate(_WARM_UP)
    return pipeline


def _find_device(name: str) -> torch.device:
    kind, _, index = str(name).partition(":")
    if (kind, index) == ("cpu", ""):
        return torch.device("cpu")
    if kind != "cuda" or not (index or "0").isdecimal():
        raise UsageError(f'{name}: not a device. Give "cpu", "cuda" or such as "cuda:1".')
    if int(index or 0) >= torch.cuda.device_count():
        raise UsageError(
            f"{name}: torch sees no such GPU. Check `nvidia-smi`, CUDA_VISIBLE_DEVICES and that "
            'this build of torch has CUDA, or give device="cpu".'
        )
    return torch.device("cuda", int(index) if index else torch.cuda.current_device())


def _current(device: torch.device) -> AbstractContextManager[object]:
    """Triton launches its kernels on the thread's current GPU."""
    return torch.cuda.device(device) if device.type == "cuda" else nullcontext()
