"""The bioc library's documents: their text out, and mentions back in."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from operator import itemgetter
from typing import NamedTuple

import pyarrow as pa
from bioc import (
    BioCAnnotation,
    BioCCollection,
    BioCDocument,
    BioCLocation,
    BioCPassage,
    BioCSentence,
)

from chempipe.api.batches import check_text
from chempipe.errors import InputError
from chempipe.formats.read import bioc_document
from chempipe.formats.read.records import Passage, RecordError
from chempipe.formats.write.flat import flatten
from chempipe.formats.write.options import PROFILES


class Target(NamedTuple):
    document: BioCDocument
    sources: list[BioCPassage]  # the origin of each passage that the annotator is given


def read_documents(
    given: BioCDocument | BioCCollection | Iterable[BioCDocument],
) -> Iterator[tuple[Target, list[Passage]]]:
    """Sentences are put together into passages just as `ingest` does it."""
    if isinstance(given, BioCCollection):
        given = given.documents
    for document in given if isinstance(given, Iterable) else [given]:
        if not isinstance(document, BioCDocument):
            raise TypeError(
                f"Got {type(document).__name__} where a BioCDocument belongs. Give a document, "
                "a collection or an iterable of documents, as the bioc library reads them."
            )
        if not document.passages and (document.text or document.sentences):
            raise InputError(f"Document {document.id} has no passages. Put its text in one.")
        sources: list[BioCPassage] = []
        passages: list[Passage] = []
        for index, source in enumerate(document.passages):
            place = f"Document {document.id}, passage {index}"
            node = _node(source, place) | {"sentences": [_node(s, place) for s in source.sentences]}
            try:
                parts = bioc_document.document({"id": "-", "passages": [node]}).passages
            except RecordError as error:
                raise InputError(f"{place}: {error}. Correct it.") from None
            passages += parts
            sources += [source] * len(parts)
        yield Target(document, sources), passages


def _node(part: BioCPassage | BioCSentence, place: str) -> bioc_document.Node:
    text = check_text("" if part.text is None else part.text, f"{place}: the text")
    return {"offset": part.offset, "text": text}


def add_annotations(
    targets: Sequence[Target], passages: pa.ListArray, mentions: pa.ListArray, profile: str
) -> None:
    documents = pa.record_batch({"passages": passages, "mentions": mentions})
    flat = flatten(documents, PROFILES[profile])
    sources = [source for target in targets for source in target.sources]
    rows = flat.annotations.drop_columns(["end", "exact", "id", "locations", "infons"])
    for index, own in groupby(rows.to_pylist(), itemgetter("document")):
        document = targets[index].document
        holders = [document, *(h for p in document.passages for h in (p, *p.sentences))]
        taken = {item.id for holder in holders for item in (*holder.annotations, *holder.relations)}
        ids = (id_ for number in count(1) if (id_ := f"T{number}") not in taken)
        earlier = {
            (id(holder), location.offset, annotation.text, annotation.infons.get("type"))
            for holder in holders
            for annotation in holder.annotations
            if "score" in annotation.infons
            for location in annotation.locations
        }
        for row in own:
            start, text = row["start"], row["text"]
            holder = _holder(sources[row["passage"]], start, text)
            if (id(holder), start, text, row["type"]) not in earlier:
                annotation = BioCAnnotation()
                annotation.id, annotation.text = next(ids), text
                annotation.infons = {
                    "type": row["type"],
                    flat.profile.infon: row["concept"],
                    **({"name": row["name"]} if row["name"] else {}),
                    "score": f"{round(row['score'], 4):g}",
                }
                annotation.add_location(BioCLocation(start, len(text)))
                holder.add_annotation(annotation)


def _holder(passage: BioCPassage, start: int, text: str) -> BioCPassage | BioCSentence:
    """The sentence that has the mention, if the text is in the sentences."""
    for sentence in () if passage.text else passage.sentences:
        index = start - int(sentence.offset)
        if index >= 0 and (sentence.text or "").startswith(text, index):
            return sentence
    return passage
