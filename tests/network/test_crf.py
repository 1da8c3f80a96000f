import itertools
from collections import Counter

import numpy as np
import pytest
import torch

from chempipe.network.crf import CRF, Lattice, exponentiated

TYPES = ("Chemical", "Disease")
SENTENCES = np.array([0, 4, 5, 8], np.int32)


def setup(seed, chained=True):
    torch.manual_seed(seed)
    crf = CRF(3, len(TYPES), chained=chained)
    if chained:
        crf.T.data.normal_()
    return crf, (2 * torch.randn(8, 5)).requires_grad_()


def lattice(crf, scores):
    return Lattice(emission=exponentiated(scores), transition=crf.transition(), sentences=SENTENCES)


def is_valid(path):
    return all(t == 0 or t % 2 or s in (t - 1, t) for s, t in itertools.pairwise((0, *path)))


def enumerated(crf, scores):
    """For each sentence: its first token, all its valid paths, and their log-probabilities."""
    for first, stop in itertools.pairwise(SENTENCES):
        paths = torch.tensor(
            [p for p in itertools.product(range(5), repeat=stop - first) if is_valid(p)]
        )
        framed = torch.nn.functional.pad(paths, (1, 1), value=5)
        total = scores[torch.arange(first, stop), paths].sum(1)
        total = total + crf.T[framed[:, :-1], framed[:, 1:]].sum(1)
        yield first, paths, total.log_softmax(0)


def mentions(path, origin):
    for i, tag in enumerate(path):
        if tag % 2:
            length = 1 + len(list(itertools.takewhile((tag + 1).__eq__, path[i + 1 :])))
            yield origin + i, origin + i + length, tag // 2


def assert_same_loss(loss, expected, *leaves):
    assert loss.item() == pytest.approx(expected.item(), abs=1e-4)
    torch.testing.assert_close(
        torch.autograd.grad(loss, leaves), torch.autograd.grad(expected, leaves), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("seed", range(8))
def test_spans_and_scores_match_enumeration(seed):
    crf, scores = setup(seed)
    best, probability = [], Counter()
    for first, paths, log_p in enumerated(crf, scores):
        best += mentions(paths[log_p.argmax()].tolist(), first)
        for path, p in zip(paths.tolist(), log_p.exp().tolist(), strict=True):
            probability.update(dict.fromkeys(mentions(path, first), p))
    spans = lattice(crf, scores).spans(TYPES)
    assert list(zip(spans.first, spans.stop, spans.type, strict=True)) == best
    assert spans.score == pytest.approx([probability[m] for m in best], abs=1e-4)


@pytest.mark.parametrize("unknown_disease", [False, True])
def test_loss_and_gradient_match_enumeration(unknown_disease):
    crf, scores = setup(0)
    allowed = np.eye(5, dtype=bool)[[1, 2, 0, 0, 0, 0, 1, 1]]
    allowed[allowed[:, 0], 3:] = unknown_disease
    expected = 0
    for first, paths, log_p in enumerated(crf, scores):
        fits = torch.from_numpy(allowed)[first + torch.arange(paths.shape[1]), paths].all(1)
        expected -= log_p[fits].logsumexp(0)
    assert_same_loss(crf.loss(scores, SENTENCES, allowed), expected, scores, crf.T)


def test_a_teachers_loss_is_the_cross_entropy_over_all_paths():
    (crf, scores), teacher = setup(0), setup(1)
    pairs = zip(enumerated(crf, scores), enumerated(*teacher), strict=True)
    expected = -sum((taught[2].detach().exp() * own[2]).sum() for own, taught in pairs)
    assert_same_loss(crf.loss(scores, SENTENCES, lattice(*teacher)), expected, scores, crf.T)


def test_without_a_chain_it_is_a_softmax():
    crf, scores = setup(0, chained=False)
    tags = [2, 2, 0, 3, 4, 0, 1, 1]
    expected = torch.nn.functional.cross_entropy(scores, torch.tensor(tags), reduction="sum")
    assert_same_loss(crf.loss(scores, SENTENCES, np.eye(5, dtype=bool)[tags]), expected, scores)


def test_overwhelming_scores_still_give_a_valid_path():
    crf, _ = setup(0)
    scores = torch.full((8, 5), -500.0)
    scores[:, 2], scores[:, 1] = 500, 450  # every token insists on I-Chemical
    spans = lattice(crf, scores).spans(TYPES)
    assert (spans.first.tolist(), spans.stop.tolist()) == ([0, 4, 5], [4, 5, 8])
    assert np.isfinite(spans.score).all()
