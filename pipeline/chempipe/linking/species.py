"""Links species to NCBI Taxonomy. `E. coli` means the Escherichia or Entamoeba of its document."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING
from chempipe.dictionary.keys import folded, hash_names
from chempipe.dictionary.lexicon import PREFERRED, Names, all_names, best_of_each
from chempipe.dictionary.store import Dictionary
from chempipe.linking.block import APPROXIMATE, Block, Links
from chempipe.linking.by_name import NameIndex

TABLE = "species"
_BINOMIAL = r"^([A-Z])[a-z]+( [a-z]{3,})$"
_SHORTENED = r"^([A-Z])[a-z]?\. ?([a-z]{3,})\b.*"
_CLEAR_LEAD = 1.0  # in the logarithm of citations, for a short form that nothing else settles
# Each leaves the same taxon or a broader one. They are tried in turn on names that are unknown.
_TRIMS = (
    (r"^([A-Z]{4,})S$", r"\1"),
    (r"^([A-Z][a-z]+) (spp?\b|species).*", r"\1"),
    (r"^([A-Z][a-z]+) (?:\(\w+\) )?([a-z]{3,})[ ,(].*", r"\1 \2"),
    (r"(?i)(vir)(uses|al)\b", r"\1us"),
    (r"(?i)^(.*virus|[A-Z]{3,})[ -]?(type|serotype|genotype|strain)?[ -]?[\dA-Z/]{1,4}$", r"\1"),
    (
        r"^.* (mice|mouse|rats?|patients?|rabbits?|dogs?|chickens?|cattle|cows?|sheep|goats?)$",
        r"\1",
    ),
)


def with_short_forms(table: pa.Table) -> Names:
    """List the table's names, and `E. coli` for each scientific one such as `Escherichia coli`."""
    names = all_names(table)
    binomial = np.asarray(pc.match_substring_regex(names.text, _BINOMIAL))
    full = names.take(np.flatnonzero(binomial & (names.kind == PREFERRED)))
    text = pc.replace_substring_regex(full.text, _BINOMIAL, r"\1.\2")
    return names + Names(text=text, concept=full.concept, kind=full.kind)


class SpeciesLinker:
    def __init__(self, dictionary: Dictionary, guidelines: str) -> None:
        def build() -> tuple[NameIndex, Array]:
            table = dictionary.table(TABLE)
            return NameIndex(table, with_short_forms(table)), _genera(
                table["name"].combine_chunks()
            )

        self._index, self._genus = dictionary.compiled(TABLE, [TABLE], build)

    def link(self, block: Block, rows: Array) -> Links:
        shortened, _, long_texts = block.long_forms(rows)
        texts = folded(pa.concat_arrays([block.texts.take(rows), long_texts]))
        document = block.document[np.append(rows, rows[shortened])]
        names, trimmed = self._look_up(texts)
        self._expand(texts, document, names)
        # One word, such as "coronavirus", is only the end of a listed short form's long form.
        whole = np.asarray(pc.match_substring(long_texts, " ")) | (names[shortened] == MISSING)
        wins = np.flatnonzero((names[len(rows) :] != MISSING) & whole)
        source = np.arange(len(rows))
        source[shortened[wins]] = len(rows) + wins
        links = self._index.links(names[source])
        links.linked_by[trimmed[source]] = APPROXIMATE
        return links

    def _look_up(self, texts: pa.StringArray) -> tuple[Array, Array]:
        """Return each text's name or MISSING, and whether the text had to be trimmed for it."""
        distinct = texts.dictionary_encode()
        names = self._index.best(distinct.dictionary)
        unknown = names == MISSING
        for pattern, replacement in _TRIMS:
            left = np.flatnonzero(names == MISSING)
            if len(left):
                cut = pc.replace_substring_regex(
                    distinct.dictionary.take(left), pattern, replacement
                )
                names[left] = self._index.best(cut)
        return names[distinct.indices], unknown[distinct.indices]

    def _expand(self, texts: pa.StringArray, document: Array, names: Array) -> None:
        """Set the `names` of texts such as `E. coli`, by what their documents spell out."""
        is_short = np.asarray(pc.match_substring_regex(texts, _SHORTENED))
        short, full = np.flatnonzero(is_short), np.flatnonzero(~is_short)
        if not len(short):
            return
        forms = pc.replace_substring_regex(texts.take(short), _SHORTENED, r"\1. \2")
        text, name, weight = self._index.candidates(forms)
        salt = document.astype(np.uint64)
        genus = self._genus[self._index.concept[name]] + salt[short[text]]
        weight += 100 * np.isin(genus, _genera(texts.take(full)) + salt[full])
        best = best_of_each(text, weight, len(short))
        rival = self._index.concept[name] != self._index.concept[name[best[text]]]
        second = best_of_each(text, np.where(rival, weight, -np.inf), len(short))
        weights = np.append(weight, 0)[best], np.append(np.where(rival, weight, -np.inf), 0)[second]
        clear = weights[0] - weights[1] >= _CLEAR_LEAD
        listed = np.asarray(pc.match_substring_regex(texts.take(short), r"[A-Z].* [A-Z]"))
        found = np.where(clear, np.append(name, MISSING)[best], MISSING)
        names[short] = np.where(listed & (names[short] != MISSING), names[short], found)

        # The document's own full name decides, even if it is a synonym or is unknown.
        spelt = pc.replace_substring_regex(
            texts.take(full), r"^([A-Z])[a-z]+( [a-z]{3,})\b.*", r"\1.\2"
        )
        known = dict(
            zip((hash_names(spelt)[0] + salt[full]).tolist(), names[full].tolist(), strict=True)
        )
        keys = (hash_names(forms)[0] + salt[short]).tolist()
        names[short] = [known.get(*pair) for pair in zip(keys, names[short].tolist(), strict=True)]


def _genera(names: pa.StringArray) -> Array:
    """Hash the first word of each name."""
    return hash_names(pc.list_element(pc.split_pattern(names, " ", max_splits=1), 0))[0]
