"""What a training folder holds besides the model, and whose work it is."""

from pathlib import Path

import msgspec

from chempipe import bundles
from chempipe.errors import UsageError
from chempipe.training.checkpoint import Epoch
from chempipe.training.curves import draw_curves
from chempipe.training.gold import find_files
from chempipe.training.recipe import Recipe


class Folder:
    """Never trains over another model, or goes on from a checkpoint of other settings or data."""

    def __init__(self, path: Path, recipe: Recipe, data: Path) -> None:
        self.path, self.checkpoint = path, path / "checkpoint.safetensors"
        self._claim, self._history = path / "recipe.json", path / "history.json"
        patterns = [file for corpus in recipe.used_corpora().values() for file in corpus.files]
        checksums = [bundles.fingerprint(file) for file in find_files(data, patterns)]
        self._work = _json({"recipe": recipe, "data": checksums})
        begun = self.checkpoint.exists() or self.finished
        if begun and not (self._claim.is_file() and self._claim.read_bytes() == self._work):
            raise UsageError(
                f"{path}: it holds a model or a checkpoint of another recipe, or of other data. "
                "Choose another folder, or delete this one."
            )

    @property
    def finished(self) -> bool:
        return (self.path / bundles.MODEL_CONFIG).is_file()

    def claim(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self._claim.write_bytes(self._work)

    def record(self, history: list[Epoch]) -> None:
        self._history.write_bytes(_json(history))
        draw_curves(history, self.path / "curves.png")

    def history(self) -> list[Epoch]:
        return msgspec.json.decode(self._history.read_bytes(), type=list[Epoch])


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
