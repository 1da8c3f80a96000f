"""Sentence borders among tokens."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel, string_buffers

# Text with no full stops is cut as well, so that time and memory stay in step with its length:
# after a comma from the first length, at a space from the second, and anywhere at the third.
_CUT_AT_COMMA, _CUT_AT_SPACE, LONGEST_SENTENCE = 128, 192, 256

_ABBREVIATIONS = """al approx ca cf Co conc cv Dr Drs eg Eq eq etc Fig fig Figs figs ie Inc Ltd Mr
Mrs No no Prof Ref ref refs resp sp spp ssp St subsp var vit Vit viz vol vs wt"""
_ABBREVIATED = pa.array(_ABBREVIATIONS.split())


def split_sentences(word: Array, words: pa.StringArray, spaced: Array, passages: Array) -> Array:
    """The token at which each sentence starts, then the number of tokens."""
    offsets, data = string_buffers(words)
    abbreviated = pc.is_in(words, _ABBREVIATED).to_numpy(zero_copy_only=False)
    return _split(word, data[offsets[:-1]], np.diff(offsets), abbreviated, spaced, passages)


@kernel
def _split(
    word: Array, initial: Array, size: Array, abbreviated: Array, spaced: Array, passages: Array
) -> Array:
    borders = np.empty(len(word) + 1, np.int32)
    count = 0
    for passage in range(len(passages) - 1):
        opened = -1
        for token in range(passages[passage], passages[passage + 1]):
            length = token - opened
            opens = opened < 0 or length >= LONGEST_SENTENCE
            if spaced[token] and not opens:
                last = initial[word[token - 1]]
                stop = token - 2 if last == 34 or last == 39 or last == 41 else token - 1  # "')
                if stop > opened and (initial[word[stop]] == 46 or initial[word[stop]] == 63):  # .?
                    before, following = word[stop - 1], initial[word[token]]
                    dotted = stop - 1 > opened and initial[word[stop - 2]] == 46
                    if dotted and not spaced[stop - 1] and initial[before] >= 65:  # i.v. and e.g.
                        opens = False
                    elif size[before] == 1 and initial[before] in (99, 112):  # c. 76A>T, p. R34X
                        runs_on = token + 1 < len(word) and not spaced[token + 1]
                        opens = 65 <= following <= 90 and not runs_on
                    elif 97 <= following <= 122:  # "p53 binds", but not "E. coli"
                        whole = size[before] > 4 or initial[before] == 41
                        opens = whole and not abbreviated[before]
                    else:
                        opens = following != 40 and following != 61 and not abbreviated[before]
                opens |= length >= (_CUT_AT_COMMA if last == 44 or last == 59 else _CUT_AT_SPACE)
            if opens:
                borders[count] = opened = token
                count += 1
    borders[count] = len(word)
    return borders[: count + 1]
