"""Word vectors: training them, and reading word2vec files."""

import codecs
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.errors import InputError, UsageError
from chempipe.formats.read import open_bytes, read
from chempipe.progress import progress
from chempipe.text.tokens import tokenise


def train_vectors(
    files: Sequence[Path],
    out: Path,
    *,
    dimensions: int = 100,
    epochs: int = 8,
    min_count: int = 3,
    workers: int | None = None,
) -> int:
    """Train subword skip-gram vectors on lower-case tokens, and write them in word2vec's binary
    format, commonest first. Return the number of words."""
    try:
        from gensim.models import FastText
        from gensim.models.callbacks import CallbackAny2Vec
    except ImportError:
        raise UsageError(
            "Training word vectors needs gensim: install the `train` extra, on Python 3.11 to 3.13."
        ) from None

    class Counter(CallbackAny2Vec):  # type: ignore[misc]
        def on_epoch_end(self, _: object) -> None:
            advance()

    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.NamedTemporaryFile("wb", dir=out.parent) as lines,
        progress("Training word vectors", epochs, "epochs") as advance,
    ):
        for batch in (batch for file in files for batch in read(file)):
            tokens = tokenise(batch.documents["passages"].combine_chunks())
            spelt = pc.utf8_lower(tokens.words).take(tokens.word)
            texts = pc.binary_join(pa.ListArray.from_arrays(tokens.documents, spelt), " ")
            lines.writelines(text + b"\n" for text in texts.cast(pa.binary()).to_pylist())
        lines.flush()
        model = FastText(
            sg=1,
            vector_size=dimensions,
            window=5,
            negative=5,
            sample=1e-4,
            alpha=0.05,
            min_n=4,
            max_n=5,
            bucket=500_000,
            min_count=min_count,
            workers=workers or len(os.sched_getaffinity(0)),
        )
        model.build_vocab(corpus_file=lines.name)
        if not len(model.wv):
            raise InputError(f"{files[0]}: no word occurs {min_count} times. Give more text.")
        model.train(
            corpus_file=lines.name,
            total_examples=model.corpus_count,
            total_words=model.corpus_total_words,
            epochs=epochs,
            callbacks=[Counter()],
        )
    partial = out.with_name(f".{out.name}.partial")
    model.wv.save_word2vec_format(str(partial), binary=True)
    partial.replace(out)
    return len(model.wv)


def read_vectors(path: Path, limit: int) -> tuple[list[str], Array]:
    """The first `limit` words of a word2vec file, which is binary if its name says `.bin`."""
    words, vectors = [], []
    with open_bytes(path) as file:
        try:
            count, size = map(int, file.readline().removeprefix(codecs.BOM_UTF8).split())
            for _ in range(min(count, limit)):
                if ".bin" in path.suffixes:
                    word = b"".join(iter(lambda: file.read(1) or b" ", b" ")).strip()
                    vector = np.frombuffer(file.read(4 * size), "<f4")
                else:
                    word, *numbers = file.readline().split()
                    vector = np.array(numbers, np.float32)
                if len(vector) != size or not np.isfinite(vector).all():
                    raise ValueError(f"it does not have {size} finite numbers")
                words.append(word.decode())
                vectors.append(vector)
            return words, np.stack(vectors)
        except ValueError as error:
            raise InputError(
                f"{path}: not word2vec's format, at word {len(words) + 1} ({error}). The first "
                "line gives the count and the size, and a binary file's name ends in .bin."
            ) from None
