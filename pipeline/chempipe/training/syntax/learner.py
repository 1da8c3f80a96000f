"""An averaged perceptron with a margin and feature dropout, pruned and rounded to int8."""

from dataclasses import dataclass

import numpy as np

from chempipe.buffers import Array, kernel
from chempipe.features.syntax_bundle import LinearModel
from chempipe.features.syntax_kernels import SLOT_BITS


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int = 10
    margin: int = 24  # by how much the right label must lead; an update moves a weight by 1
    dropout: float = 0.2
    most_features: int  # under 2**16; the fewer, the more of the model stays in cache
    seed: int = 0


def learn(slots: Array, gold: Array, share: Array, lanes: int, schedule: Schedule) -> LinearModel:
    """Fit a model to examples: each one's slots, its label, and its chance of use in an epoch."""
    rng = np.random.default_rng(schedule.seed)
    counts = np.bincount(slots.ravel(), minlength=1 << SLOT_BITS)
    features = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)]
    rows = np.zeros(len(counts), np.int32)
    rows[features] = np.arange(1, len(features) + 1)
    weights = np.zeros((len(features) + 1, int(gold.max()) + 1), np.int16)
    lagged = np.zeros(weights.shape, np.float32)
    order = np.concatenate(
        [
            rng.permutation(np.flatnonzero(rng.random(len(gold)) < share))
            for _ in range(schedule.epochs)
        ]
    )
    masks = rng.random((4099, slots.shape[1])) >= schedule.dropout
    _perceptron(rows[slots], gold, order, masks, schedule.margin, weights, lagged)
    return _compress(features, (weights - lagged)[1:], lanes, schedule.most_features)


def _compress(features: Array, weights: Array, lanes: int, most_features: int) -> LinearModel:
    strength = np.square(weights).sum(axis=1)
    kept = np.sort(np.argsort(-strength, kind="stable")[:most_features])  # frequent ones first
    weights = weights[kept]
    rounded = np.rint(weights * (127 / np.abs(weights).max())).astype(np.int8)
    row, label = np.nonzero(rounded)
    used, count = np.unique(row, return_counts=True)
    slot = features[kept][used].astype(np.int32)
    return LinearModel(
        slot, count.astype(np.uint8), label.astype(np.uint8), rounded[row, label], lanes
    )


@kernel
def _perceptron(
    rows: Array,
    gold: Array,
    order: Array,
    masks: Array,
    margin: int,
    weights: Array,
    lagged: Array,
) -> None:
    """Afterwards, `weights - lagged` is the mean of the weights over all steps."""
    scores = np.empty(weights.shape[1], np.int32)
    for step, example in enumerate(order):
        right, mask = gold[example], masks[step % len(masks)]
        scores[:] = 0
        for feature in range(rows.shape[1]):
            row = weights[rows[example, feature] * mask[feature]]
            for label in range(len(scores)):
                scores[label] += row[label]
        lead = scores[right]
        scores[right] = -(1 << 30)
        rival = scores.argmax()
        if lead - scores[rival] < margin:
            for feature in range(rows.shape[1]):
                number = rows[example, feature]
                if number and mask[feature]:
                    weights[number, right] += 1
                    weights[number, rival] -= 1
                    lagged[number, right] += step / len(order)
                    lagged[number, rival] -= step / len(order)
