"""Forward-backward and Viterbi over sentences that lie end to end.

All numbers are exponentiated scores. `emission` is [tokens, K]. `transition` is [K + 1, K + 1],
from row to column, where the last index is the sentence's border. `tags` is `tuple(range(K))`: as
a tuple's length is part of its type, the compiler knows K and unrolls the loops.
"""

import numpy as np

from chempipe.buffers import Array, vector_kernel

Tags = tuple[int, ...]


@vector_kernel
def _sweep(
    emission: Array, transition: Array, tags: Tags, alpha: Array, beta: Array, scale: Array
) -> None:
    """Fill in one sentence's tables, scaled so that alpha * beta is each tag's probability."""
    n, k = len(emission), len(tags)
    for t in range(n):
        total = 0.0
        for j in range(k):
            arriving = transition[k, j] if t == 0 else 0.0
            if t:
                for i in range(k):
                    arriving += alpha[t - 1, i] * transition[i, j]
            alpha[t, j] = arriving * emission[t, j]
            total += alpha[t, j]
        scale[t] = 1 / total
        for j in range(k):
            alpha[t, j] *= scale[t]
    total = 0.0
    for i in range(k):
        total += alpha[n - 1, i] * transition[i, k]
    scale[n] = 1 / total
    for i in range(k):
        beta[n - 1, i] = transition[i, k] * scale[n]
    for t in range(n - 1, 0, -1):
        for i in range(k):
            leaving = 0.0
            for j in range(k):
                leaving += transition[i, j] * (emission[t, j] * beta[t, j])
            beta[t - 1, i] = leaving * scale[t]


@vector_kernel
def expectations(
    emission: Array, transition: Array, tags: Tags, sentences: Array, longest: int
) -> tuple[float, Array, Array]:
    """Return log Z, each tag's probability [tokens, K], and each transition's expected count."""
    k = len(tags)
    alpha, beta, scale = np.empty((longest, k)), np.empty((longest, k)), np.empty(longest + 1)
    log_z, marginals, counts = 0.0, np.empty_like(emission), np.zeros_like(transition)
    for sentence in range(len(sentences) - 1):
        first = sentences[sentence]
        own = emission[first : sentences[sentence + 1]]
        _sweep(own, transition, tags, alpha, beta, scale)
        n = len(own)
        for t in range(n + 1):
            log_z -= np.log(scale[t])
        for j in range(k):
            counts[k, j] += alpha[0, j] * beta[0, j]
            counts[j, k] += alpha[n - 1, j] * beta[n - 1, j]
        for t in range(n):
            for j in range(k):
                marginals[first + t, j] = alpha[t, j] * beta[t, j]
                for i in range(k if t else 0):
                    step = transition[i, j] * own[t, j] * scale[t]
                    counts[i, j] += alpha[t - 1, i] * step * beta[t, j]
    return log_z, marginals, counts


@vector_kernel
def _viterbi(emission: Array, transition: Array, tags: Tags, best: Array, path: Array) -> None:
    n, k = len(emission), len(tags)
    for j in range(k):
        best[0, j] = transition[k, j] * emission[0, j]
    for t in range(1, n):
        top = 0.0
        for i in range(k):
            top = max(top, best[t - 1, i])
        rescale = 1 / top
        for j in range(k):
            arriving = 0.0
            for i in range(k):
                arriving = max(arriving, best[t - 1, i] * transition[i, j])
            best[t, j] = arriving * (emission[t, j] * rescale)
    following = k
    for t in range(n - 1, -1, -1):
        top, choice = -1.0, 0
        for i in range(k):
            if best[t, i] * transition[i, following] > top:
                top, choice = best[t, i] * transition[i, following], i
        path[t] = following = choice


@vector_kernel
def best_spans(
    emission: Array, transition: Array, tags: Tags, sentences: Array, longest: int
) -> tuple[Array, Array]:
    """The best path's mentions as rows of (first, stop, type), and the probability of each.

    Tag 0 is O, and type y has the tags B = 2y + 1 and I = 2y + 2.
    """
    k = len(tags)
    alpha, beta, scale = np.empty((longest, k)), np.empty((longest, k)), np.empty(longest + 1)
    path = np.empty(longest, np.int64)
    spans, probability = np.empty((len(emission), 3), np.int32), np.empty(len(emission))
    count = 0
    for sentence in range(len(sentences) - 1):
        origin = sentences[sentence]
        own = emission[origin : sentences[sentence + 1]]
        _viterbi(own, transition, tags, alpha, path)
        n, t, swept = len(own), 0, False
        while t < n:
            if not path[t]:
                t += 1
                continue
            if not swept:
                _sweep(own, transition, tags, alpha, beta, scale)
                swept = True
            first, kind = t, (path[t] - 1) // 2
            inside, mass = 2 * kind + 2, alpha[t, path[t]]
            t += 1
            while t < n and path[t] == inside:
                mass *= transition[path[t - 1], inside] * own[t, inside] * scale[t]
                t += 1
            ending = beta[t - 1, path[t - 1]]
            if t < n:  # leave out the paths on which the mention goes on
                ending -= (
                    transition[path[t - 1], inside] * own[t, inside] * scale[t] * beta[t, inside]
                )
            spans[count, 0], spans[count, 1], spans[count, 2] = origin + first, origin + t, kind
            probability[count] = mass * ending
            count += 1
    return spans[:count], probability[:count]
