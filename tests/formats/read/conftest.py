from types import SimpleNamespace

import pytest

from chempipe.errors import InputError
from chempipe.formats.read import read
from chempipe.schema import DOCUMENT


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Save some content as a file, and read it."""
    folder = tmp_path_factory.mktemp("inputs")

    def load(content, name="input", text_fields=()):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        batches = list(read(path, text_fields))
        assert all(batch.documents.schema == DOCUMENT for batch in batches)
        documents = [row for batch in batches for row in batch.documents.to_pylist()]
        return SimpleNamespace(
            format=batches[0].format,
            keyed=batches[0].keyed,
            sizes=[len(batch.documents) for batch in batches],
            documents=documents,
            texts=[(d["id"], *(p["text"] for p in d["passages"])) for d in documents],
            deleted=[key for batch in batches for key in batch.deleted],
            rejected=[f"{r.place}: {r.reason}" for batch in batches for r in batch.rejected],
        )

    return load


@pytest.fixture(scope="session")
def refusal(load):
    """The message with which some content is refused."""

    def refusal(content, name="input"):
        with pytest.raises(InputError, match=f"{name}: ") as caught:
            load(content, name)
        return str(caught.value)

    return refusal
