"""Scoring a model as it trains, and calibrating its confidence afterwards."""

from collections.abc import Mapping

import numpy as np
import torch

from chempipe.evaluation.gold import Label
from chempipe.evaluation.scoring import outcomes, span_labels, span_score
from chempipe.network.model import Model
from chempipe.network.predictor import Predictor, log_odds
from chempipe.training.examples import Material

_LEAST_OUTCOMES = 20  # of each kind, right and wrong, to calibrate on


class Validator:
    """It scores the network alone, without the repairs that `annotate` adds."""

    def __init__(self, model: Model, materials: Mapping[str, Material]) -> None:
        self._model, self._materials = model, materials
        self._inputs = {name: model.encode(m.tagged) for name, m in materials.items()}

    def _predict(self, name: str) -> list[list[Label]]:
        """Return a corpus's predicted mentions, less those where its labels are unsure."""
        material = self._materials[name]
        lattice = Predictor(self._model).lattice(self._inputs[name], material.head)
        spans = lattice.spans(self._model.config.heads[material.head])
        sure = spans.take(np.flatnonzero(~material.unsure[spans.first]))
        return span_labels(material.tagged, sure)

    def f1(self) -> dict[str, float]:
        scores = {}
        for name, material in self._materials.items():
            predicted = self._predict(name)
            for type_ in material.types:
                scores[f"{name} {type_}"] = span_score(material.gold.labels, predicted, [type_]).f1
        return scores

    def calibration(self) -> tuple[float, float] | None:
        """The slope and shift of Platt scaling, if there is enough to fit them on."""
        pairs = [
            outcomes(material.gold.labels, self._predict(name), material.types)
            for name, material in self._materials.items()
            if material.head == self._model.config.head
        ]
        if not pairs:
            return None
        scores, right = map(np.concatenate, zip(*pairs, strict=True))
        if min(right.sum(), len(right) - right.sum()) < _LEAST_OUTCOMES:
            return None
        odds, wanted = torch.from_numpy(log_odds(scores)), torch.from_numpy(right).double()
        line = torch.tensor([1.0, 0.0], dtype=torch.double, requires_grad=True)
        optimiser = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            logits = line[0] * odds + line[1]
            value = torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted)
            [line.grad] = torch.autograd.grad(value, line)
            return value.detach()

        optimiser.step(loss)  # type: ignore[no-untyped-call]
        slope, shift = line.tolist()
        return round(slope, 3), round(shift, 3)
