"""A model: a network with its vocabulary and settings, kept as a folder."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch
from safetensors.torch import load_file, save

from chempipe.bundles import MODEL_CONFIG, ROOT, fingerprint
from chempipe.errors import InputError
from chempipe.features.tagger import Tagged
from chempipe.network import version1
from chempipe.network.config import Config, Labels, NetworkConfig, Repair
from chempipe.network.inputs import FEATURES, Inputs, encode
from chempipe.network.network import Heads, Network
from chempipe.network.vocabulary import Vocabulary

FORMAT_VERSION = 2
_WEIGHTS, _WORDS = "weights.safetensors", "words.parquet"
FILES = MODEL_CONFIG, _WEIGHTS, _WORDS


class ModelConfig(Config, frozen=True, kw_only=True):
    network: NetworkConfig
    heads: Heads  # the first one annotates; the others only served in training
    labels: Labels = {}  # noqa: RUF012  (msgspec copies it)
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
        """Make an untrained model. A feature without labels in `config` gets today's."""
        labels = {k: config.labels.get(k) or FEATURES[k] for k in config.network.features}
        config = msgspec.structs.replace(config, labels=labels)
        network = Network(config.network, vocabulary, config.heads, labels)
        return cls(config=config, vocabulary=vocabulary, network=network)

    def encode(self, tagged: Tagged) -> Inputs:
        """Turn tagged text into what this model's network reads."""
        return encode(tagged, self.vocabulary, self.config.labels)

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
            if not 1 <= version <= FORMAT_VERSION:
                raise InputError(
                    f"{path}: the model has format version {version}, and this chempipe reads "
                    f"versions up to {FORMAT_VERSION}. Upgrade chempipe."
                )
            manifest = msgspec.json.decode(path.read_bytes(), type=_Manifest)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}: {error}. Copy the model's folder again.") from None
        config = manifest.model
        if version == 1:
            config = msgspec.structs.replace(config, labels=version1.LABELS)
        if unknown := set(config.network.features) - set(FEATURES):
            raise InputError(
                f"{path}: the model reads a feature {min(unknown)} that this chempipe lacks. "
                "Upgrade chempipe."
            )
        # A bundled model that was trained on from another has no copy of that one's words.
        words = _intact(manifest, folder / _WORDS, *sorted(ROOT.glob(f"*/{_WORDS}")))
        _intact(manifest, folder / _WEIGHTS)
        with torch.random.fork_rng(devices=[]):  # loading leaves the caller's seed alone
            model = cls.new(config, Vocabulary.load(words))
        weights, wanted = load_file(folder / _WEIGHTS), model.network.state_dict()
        if {k: w.shape for k, w in weights.items()} != {k: w.shape for k, w in wanted.items()}:
            raise InputError(f"{path}: it does not fit {_WEIGHTS}. Undo the changes to it.")
        model.network.load_state_dict(weights)
        return model


def _intact(manifest: _Manifest, *files: Path) -> Path:
    """Return the first of these copies of a model's file that has the manifest's checksum."""
    for file in files:
        if file.is_file() and fingerprint(file) == manifest.checksums.get(file.name):
            return file
    raise InputError(f"{files[0]}: missing or damaged. Copy the model's folder again.")
