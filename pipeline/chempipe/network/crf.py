"""The output layer: a linear-chain CRF over BIO tags, Luo et al.'s equations 2 to 4."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from chempipe.buffers import Array
from chempipe.network.buckets import tensor
from chempipe.network.kernels.lattice import best_spans, expectations
from chempipe.text.spans import Spans

_LEAST = 1e-30  # no valid tag is ever impossible, so some valid path always has weight


@dataclass(frozen=True, kw_only=True)
class Lattice:
    """A distribution over tag paths. Tag 0 is O; type y has B = 2y + 1 and I = 2y + 2."""

    emission: Array  # float32 [tokens, tags], exponentiated
    transition: Array  # float64 [tags + 1, tags + 1], exponentiated; the last is the border
    sentences: Array

    def _arguments(self) -> tuple[Array, Array, tuple[int, ...], Array, int]:
        tags, longest = range(self.emission.shape[1]), np.diff(self.sentences).max(initial=0)
        return self.emission, self.transition, tuple(tags), self.sentences, int(longest)

    def expectations(self) -> tuple[float, Array, Array]:
        """log Z, each tag's probability at each token, and each transition's expected count."""
        return expectations(*self._arguments())

    def spans(self, types: tuple[str, ...]) -> Spans:
        """The mentions on the best path, each scored by its probability over all paths."""
        rows, probability = best_spans(*self._arguments())
        first, stop, kind = rows.T.copy()
        score = probability.clip(0, 1).astype(np.float32)
        return Spans(types=types, first=first, stop=stop, type=kind, score=score)


def exponentiated(scores: Tensor) -> Array:
    """scores: [tokens, tags]. Each token's are scaled to sum to 1, which favours no path."""
    # Along the long axis, softmax is many times faster on a CPU.
    emission = scores.detach().float().T.contiguous().softmax(0).clamp_(min=_LEAST)
    return emission.T.contiguous().cpu().numpy()


class CRF(nn.Module):
    """Without `chained`, it has no transitions, and so is a softmax at each token."""

    valid: Tensor

    def __init__(self, input_size: int, types: int, *, chained: bool = True) -> None:
        super().__init__()
        tags = 2 * types + 1
        self.P = nn.Linear(input_size, tags)
        # O starts as likely as it is. Otherwise the tanh layers saturate to make it so, and stall.
        self.P.bias.data[0] = 4.0
        self.T = nn.Parameter(torch.zeros(tags + 1, tags + 1), requires_grad=chained)
        valid = torch.ones(tags + 1, tags + 1, dtype=torch.bool)
        for inside in range(2, tags, 2) if chained else ():
            valid[:, inside] = False
            valid[inside - 1 : inside + 1, inside] = True
        self.register_buffer("valid", valid, persistent=False)

    def forward(self, e: Tensor) -> Tensor:
        """e: [tokens, input_size]. Returns the emission scores: [tokens, tags], in fp32."""
        with torch.autocast(e.device.type, enabled=False):
            scores: Tensor = self.P(e.float())
        return scores

    def transition(self) -> Array:
        return (self.T.detach().double().exp() * self.valid).cpu().numpy()

    def loss(self, scores: Tensor, sentences: Array, target: Array | Lattice) -> Tensor:
        """scores: [tokens, tags]. `target` is a teacher's lattice, for the cross-entropy with it,
        or marks the allowed tags (bool [tokens, tags]), for minus the log-probability of them.
        """
        emission, transition = exponentiated(scores), self.transition()
        own = Lattice(emission=emission, transition=transition, sentences=sentences)
        log_z, marginals, counts = own.expectations()
        if isinstance(target, Lattice):
            _, wanted, wanted_counts = target.expectations()
            reached = (wanted * np.log(emission)).sum()
            reached += (wanted_counts * np.log(transition + _LEAST)).sum()
        else:
            allowed = Lattice(
                emission=emission * target, transition=transition, sentences=sentences
            )
            reached, wanted, wanted_counts = allowed.expectations()
        # The gradient is a difference of expectations, so autograd need not follow the lattice.
        linear = (scores * tensor(marginals - wanted, scores.device)).sum()
        linear += (
            self.T * tensor((counts - wanted_counts).astype(np.float32), scores.device)
        ).sum()
        return linear - linear.detach() + float(log_z - reached)
