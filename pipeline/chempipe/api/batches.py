"""The caller's texts, checked and gathered into the batches that an annotator takes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from chempipe.errors import InputError
from chempipe.formats.read import BATCH_CHARACTERS, BATCH_ROWS
from chempipe.formats.read.records import MAX_CHARACTERS, Passage

_Item = TypeVar("_Item")


def check_text(text: object, place: str) -> str:
    if not isinstance(text, str):
        remedy = "Decode it" if isinstance(text, bytes | bytearray) else 'Give "" for no text'
        raise TypeError(f"{place} is {type(text).__name__}, not str. {remedy}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{place} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it."
        )
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{place} has a lone surrogate, {text[error.start]!a}, at index {error.start}. "
            "Decode it again, with the right encoding."
        ) from None
    return text


def check_stream(texts: object) -> Iterator[str]:
    """Refuse at once what can be iterated over, but would give no texts, or the wrong ones."""
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise TypeError(
            f"A {type(texts).__name__} is not a stream of texts. Give its values, or one column."
        )
    if isinstance(texts, bytes | bytearray) or not isinstance(texts, Iterable):
        return iter([check_text(texts, "The text")])
    return (check_text(text, f"The text at index {index}") for index, text in enumerate(texts))


def batches(
    documents: Iterable[tuple[_Item, Sequence[Passage]]],
) -> Iterator[list[tuple[_Item, Sequence[Passage]]]]:
    """If the stream fails, what came before the failure is given out first."""
    batch, size = [], 0
    try:
        for document in documents:
            batch.append(document)
            size += sum(len(passage.text) for passage in document[1])
            if len(batch) >= BATCH_ROWS or size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
