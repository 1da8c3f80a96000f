"""Where the bundled models and dictionary are, and what identifies their content."""

import hashlib
from pathlib import Path

import chempipe_models
from chempipe.errors import UsageError

ROOT = Path(chempipe_models.__file__).parent
DICTIONARY = ROOT / "dictionary"
SYNTAX = ROOT / "syntax"
RECIPES = ROOT / "recipes"
MODEL_CONFIG = "model.json"

# Raise this when a change to the code or the bundled dictionary alters tags or mentions.
# Stored ones are then made again.
ANNOTATOR_VERSION = 2


def model_names() -> list[str]:
    return sorted(path.parent.name for path in ROOT.glob(f"*/{MODEL_CONFIG}"))


def find_model(name_or_folder: str | Path) -> Path:
    """The folder of a bundled model, or of one that `train` wrote."""
    if name_or_folder in model_names():
        return ROOT / name_or_folder
    if Path(name_or_folder, MODEL_CONFIG).is_file():
        return Path(name_or_folder).resolve()
    raise UsageError(
        f"{name_or_folder}: not a model. Give a bundled one ({', '.join(model_names())}) "
        f"or a folder that `chempipe train` wrote, which holds {MODEL_CONFIG}."
    )


def fingerprint(path: Path) -> str:
    """Return a checksum of a file, of a model's folder or of the bundled dictionary's."""
    if (path / MODEL_CONFIG).is_file():  # it holds the checksums of the model's other files
        return fingerprint(path / MODEL_CONFIG)
    if path.is_dir():
        tables = "".join(map(fingerprint, sorted(path.glob("*.parquet"))))
        return hashlib.sha256(tables.encode()).hexdigest()[:16]
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
