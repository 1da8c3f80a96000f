"""The state of a training run at the end of an epoch, in one safetensors file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from chempipe.atomic import replacing
from chempipe.errors import InputError


class Epoch(msgspec.Struct, frozen=True, kw_only=True):
    stage: str
    epoch: int
    loss: float  # a token
    seconds: float  # without validation
    f1: dict[str, float]  # for each validating corpus and type

    @property
    def mean_f1(self) -> float:
        return sum(self.f1.values()) / max(len(self.f1), 1)


@dataclass(kw_only=True)
class Checkpoint:
    history: list[Epoch] = field(default_factory=list)
    weights: dict[str, Tensor] = field(default_factory=dict)
    best: dict[str, Tensor] = field(default_factory=dict)  # the current stage's best weights
    optimiser: dict[int, dict[str, Any]] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        groups = {"weights": self.weights, "best": self.best}
        groups |= {str(parameter): state for parameter, state in self.optimiser.items()}
        tensors = {f"{g}/{name}": t for g, group in groups.items() for name, t in group.items()}
        history = msgspec.json.encode(self.history).decode()
        copies = {key: tensor.to("cpu", copy=True) for key, tensor in tensors.items()}
        with replacing(path) as partial:
            save_file(copies, partial, {"history": history})

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with safe_open(path, "pt") as file:
                history = msgspec.json.decode(file.metadata()["history"], type=list[Epoch])
                for key in file.keys():  # noqa: SIM118  (not a mapping)
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key)
        except SafetensorError as error:
            raise InputError(f"{path}: damaged ({error}). Delete it to train afresh.") from None
        weights, best = groups.pop("weights"), groups.pop("best", {})
        optimiser = {int(parameter): state for parameter, state in groups.items()}
        return cls(history=history, weights=weights, best=best, optimiser=optimiser)
