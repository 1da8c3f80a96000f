"""The stored form of the POS tagger and the chunker."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import safetensors.numpy

from chempipe.buffers import Array
from chempipe.errors import InputError
from chempipe.features.syntax_kernels import CHUNK_LANES, POS_LANES, SLOT_BITS
from chempipe.features.syntax_words import Lexicon

CONFIG, WEIGHTS = "syntax.json", "syntax.safetensors"
FORMAT_VERSION = 1


class LinearModel:
    """Weights by feature and label, given sparsely and laid out for the kernels."""

    def __init__(self, slot: Array, count: Array, label: Array, value: Array, lanes: int) -> None:
        """The feature at `slot[i]` owns the next `count[i]` items of `label` and `value`."""
        self.sparse = {"slot": slot, "count": count, "label": label, "value": value}
        numbers = np.arange(1, len(slot) + 1, dtype=np.int32)
        self.rows = np.zeros(1 << SLOT_BITS, np.uint16)
        self.rows[slot] = numbers
        # Arrow aligns its buffers, so that no row straddles two cache lines.
        cells = np.frombuffer(pa.allocate_buffer((len(slot) + 1) * lanes), np.int8)
        self.weights = cells.reshape(-1, lanes)
        self.weights[:] = 0
        self.weights[:, int(label.max(initial=0)) + 1 :] = -128  # padding never wins
        cells[np.repeat(numbers * lanes, count) + label] = value


@dataclass(frozen=True, kw_only=True)
class Bundle:
    lexicon: Lexicon
    pos: LinearModel
    chunk: LinearModel


def save_bundle(bundle: Bundle, folder: Path) -> None:
    parts = {
        "lexicon": vars(bundle.lexicon),
        "pos": bundle.pos.sparse,
        "chunk": bundle.chunk.sparse,
    }
    content = safetensors.numpy.save(
        {f"{part}.{name}": array for part in parts for name, array in parts[part].items()}
    )
    config = {"format_version": FORMAT_VERSION, "sha256": hashlib.sha256(content).hexdigest()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(content)
    (folder / CONFIG).write_text(json.dumps(config, indent=2) + "\n")


def load_bundle(folder: Path) -> Bundle:
    remedy = "Install chempipe again, or rebuild it with `python -m chempipe.training.syntax`."
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if (version := config["format_version"]) != FORMAT_VERSION:
            raise InputError(
                f"{folder / CONFIG}: format version {version}, and this release reads "
                f"{FORMAT_VERSION}. Upgrade chempipe."
            )
        content, checksum = (folder / WEIGHTS).read_bytes(), config["sha256"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder}: cannot read the POS tagger ({error}). {remedy}") from error
    if hashlib.sha256(content).hexdigest() != checksum:
        raise InputError(f"{folder / WEIGHTS}: does not match its checksum. {remedy}")
    parts: dict[str, dict[str, Array]] = {}
    for key, array in safetensors.numpy.load(content).items():
        part, name = key.split(".")
        parts.setdefault(part, {})[name] = array
    return Bundle(
        lexicon=Lexicon(**parts["lexicon"]),
        pos=LinearModel(**parts["pos"], lanes=POS_LANES),
        chunk=LinearModel(**parts["chunk"], lanes=CHUNK_LANES),
    )
