"""A model: a network with its vocabulary and settings, kept as a folder."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file, save

from chempipe.bundles import MODEL_CONFIG, fingerprint
from chempipe.errors import InputError
from chempipe.network.config import Config, NetworkConfig, Repair
from chempipe.network.network import Heads, Network
from chempipe.network.vocabulary import Vocabulary

FORMAT_VERSION = 1
_WEIGHTS, _WORDS = "weights.safetensors", "words.parquet"
FILES = MODEL_CONFIG, _WEIGHTS, _WORDS


class ModelConfig(Config, frozen=True, kw_only=True):
    network: NetworkConfig
    heads: Heads  # the first one annotates; the others only served in training
    repair: Repair = "abbreviations"
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and shift of a score's log-odds

    @property
    def head(self) -> str:
        return next(iter(self.heads))

    @property
    def types(self) -> tuple[str, ...]:
        return self.heads[self.head]


class _Version(msgspec.Struct):
    format_version: int


class _Manifest(_Version):
    model: ModelConfig
    checksums: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Model:
    config: ModelConfig
    vocabulary: Vocabulary
    network: Network

    @classmethod
    def new(cls, config: ModelConfig, vocabulary: Vocabulary) -> "Model":
        network = Network(config.network, vocabulary, config.heads)
        return cls(config=config, vocabulary=vocabulary, network=network)

    def save(self, folder: Path) -> None:
        """The config goes last and holds checksums, so a half-written model never loads."""
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: w.to("cpu", torch.half) for name, w in self.network.state_dict().items()}
        (folder / _WEIGHTS).write_bytes(save(weights))
        self.vocabulary.save(folder / _WORDS)
        checksums = {name: fingerprint(folder / name) for name in (_WEIGHTS, _WORDS)}
        manifest = msgspec.json.encode(_Manifest(FORMAT_VERSION, self.config, checksums))
        (folder / MODEL_CONFIG).write_bytes(msgspec.json.format(manifest) + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "Model":
        path = folder / MODEL_CONFIG
        try:
            version = msgspec.json.decode(path.read_bytes(), type=_Version).format_version
            if version != FORMAT_VERSION:
                raise InputError(
                    f"{path}: the model has format version {version}, and this chempipe reads "
                    f"version {FORMAT_VERSION}. Upgrade chempipe."
                )
            manifest = msgspec.json.decode(path.read_bytes(), type=_Manifest)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}: {error}. Copy the model's folder again.") from None
        for file in folder / _WEIGHTS, folder / _WORDS:
            if not file.is_file() or fingerprint(file) != manifest.checksums.get(file.name):
                raise InputError(f"{file}: missing or damaged. Copy the model's folder again.")
        with torch.random.fork_rng(devices=[]):  # loading leaves the caller's seed alone
            model = cls.new(manifest.model, Vocabulary.load(folder / _WORDS))
        weights, wanted = load_file(folder / _WEIGHTS), model.network.state_dict()
        if {k: w.shape for k, w in weights.items()} != {k: w.shape for k, w in wanted.items()}:
            raise InputError(f"{path}: it does not fit {_WEIGHTS}. Undo the changes to it.")
        model.network.load_state_dict(weights)
        return model
