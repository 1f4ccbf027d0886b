"""A corpus's compounds, multiword names and particle verbs: choosing them, and counting for them.

A compound is spelt `lung_cancer/NOUN`, `new_york/PROPN` or `give_up/VERB`. Its id follows the
words'. What is counted for it takes nothing from the counts of its words.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.arrow import to_numpy
from ccds_spark._util.strings import mask
from ccds_spark.counting.arguments import argument_rows
from ccds_spark.counting.cooccurrence import PairFinder
from ccds_spark.counting.cues import wordings
from ccds_spark.counting.matching import Matcher, lemmas_and_tags, look_up
from ccds_spark.counting.patterns import RULES
from ccds_spark.counting.text import Text
from ccds_spark.counting.windows import WindowReader
from ccds_spark.store.vocabulary import Vocabulary

MAX_COMPOUNDS = 50_000
MIN_COUNT = 5

MIN_PMI = 2.0
MIN_ADJECTIVE_PMI = 4.0
"""In nats. An adjective needs more, as most that stand before a noun only describe it."""


class Compounds(NamedTuple):
    """The commonest come first."""

    spellings: pa.StringArray
    frequencies: Ints
    heads: Ints  # word ids
    # The runs of words that stand for them: several may, as a tagger is unsure of "New" in a name.
    runs: Ints  # as `run_keys` gives them
    numbers: Ints  # the compound that each run stands for


def choose_compounds(rows: list[Ints], vocabulary: Vocabulary) -> Compounds:
    """From the common rows of the table `compounds`, as columns, those beyond chance."""
    head, first, second, count = rows
    frequencies = vocabulary.frequencies.astype(float)
    pmi = np.log(count * frequencies.sum() / frequencies[head] / frequencies[second])
    least = np.where(vocabulary.tagged("ADJ")[second], MIN_ADJECTIVE_PMI, MIN_PMI)
    # "Other animals" must stay two words, or "dogs and other animals" would be lost.
    cue_words = {f"{w}/ADJ": 1 for rule in RULES for cue in wordings(rule.cue) for w in cue}
    kept = (pmi >= least) & (look_up(vocabulary.spell(second), cue_words) == 0)
    head, first, second, count = (column[kept] for column in (head, first, second, count))

    found = pa.table({"spelling": _spell(vocabulary, head, first, second), "count": count})
    if not len(found):
        return Compounds(pa.array([], pa.string()), count, head, head, head)
    totals = found.group_by("spelling").aggregate([("count", "sum")])
    totals = totals.sort_by([("count_sum", "descending"), ("spelling", "ascending")])
    spellings = totals["spelling"][:MAX_COMPOUNDS].combine_chunks()
    numbers = pc.index_in(found["spelling"], spellings).fill_null(-1).to_numpy()
    heads = np.empty(len(spellings), np.int32)
    heads[numbers[numbers >= 0]] = head[numbers >= 0]
    runs, numbers = run_keys(head, first, second)[numbers >= 0], numbers[numbers >= 0]
    frequencies = totals["count_sum"][:MAX_COMPOUNDS].to_numpy()
    return Compounds(spellings, frequencies, heads, runs, numbers)


def run_keys(head: Ints, first: Ints, second: Ints) -> Ints:
    """A 64-bit hash of each run. Three word ids may be too wide to pack."""
    keys = head.astype(np.uint64)
    for column in first, second:
        keys = keys * np.uint64(0x9E3779B97F4A7C15) + column.astype(np.uint64)
    return keys


def _spell(vocabulary: Vocabulary, head: Ints, first: Ints, second: Ints) -> pa.Array:
    lemma, tag = lemmas_and_tags(vocabulary.spell(head))
    outer, inner = (lemmas_and_tags(vocabulary.spell(ids))[0] for ids in (first, second))
    join = pc.binary_join_element_wise
    modifiers = pc.if_else(first == second, inner, join(outer, inner, "_"))
    lemmas = pc.if_else(pc.equal(tag, "VERB"), join(lemma, inner, "_"), join(modifiers, lemma, "_"))
    return join(lemmas, tag, "/")


class CompoundCounter:
    """Finds in a text what `count` would, were each compound a word."""

    def __init__(
        self, vocabulary: Vocabulary, compounds: Compounds, basis: Bools, window: int
    ) -> None:
        words = vocabulary.spell(np.arange(len(vocabulary)))
        # The last id takes the place of a compound's other words. It has no profile.
        words = pa.concat_arrays([words, compounds.spellings, pa.array(["_/ADJ"])])
        self._first, self._blank = len(vocabulary), len(words) - 1
        self._runs, self._numbers = compounds.runs, compounds.numbers
        self._matcher, self._finder = Matcher(words), PairFinder(words)
        added = (0, len(words) - len(vocabulary))
        self._contexts = np.where(np.pad(basis, added), np.arange(len(words), dtype=np.int32), -1)
        self._positioned = ~np.pad(vocabulary.punctuation, added)
        self._positioned[self._blank] = False
        self._window = window

    def rows(self, text: Text, arcs: tuple[Ints, Ints, Ints]) -> dict[str, Ints]:
        """For each table, a column for each occurrence that has a compound in it."""
        text, heads = self._marked(text)
        arguments = argument_rows(text.words, *arcs)
        text = text.sentences(np.diff(heads.searchsorted(text.offsets)) > 0)
        tables = {
            "arguments": arguments,
            "patterns": self._matcher.rows(text),
            "cooccurrences": self._finder.pairs(text),
        }
        return {"pairs": self._windows(text)} | {
            name: rows.compress(np.maximum(rows[0], rows[2]) >= self._first, axis=1)
            for name, rows in tables.items()
        }

    def _marked(self, text: Text) -> tuple[Text, Ints]:
        """The text with each compound's id in the place of its head, and those places."""
        places = self._finder.runs(text)
        at = pc.index_in(run_keys(*text.words.take(places)), pa.array(self._runs))
        places = places.compress(mask(at.is_valid()), axis=1)
        words = text.words.copy()
        words.put(places[1:], self._blank)
        words.put(places[0], self._first + self._numbers.take(to_numpy(at.drop_null())))
        return Text(words, text.offsets), places[0]

    def _windows(self, text: Text) -> Ints:
        text = text.keep(self._positioned.take(text.words))
        reader = WindowReader(text, self._contexts.take(text.words), self._window)
        found = reader.at(np.flatnonzero(text.words >= self._first))
        return np.stack([np.repeat(found.words, found.sizes), found.contexts], dtype=np.int32)
