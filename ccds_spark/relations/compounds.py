"""A corpus's compounds, multiword names and particle verbs: choosing them, and counting for them.

A compound is spelt `lung_cancer/NOUN`, `new_york/PROPN` or `give_up/VERB`. Its id follows the
words'. What is counted for it takes nothing from the counts of its words.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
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
        self._basis, self._positioned = np.pad(basis, added), ~np.pad(vocabulary.punctuation, added)
        self._window = window

    def rows(self, text: Text, arcs: tuple[Ints, Ints, Ints]) -> dict[str, Ints]:
        """For each table, a column for each occurrence that has a compound in it."""
        text = self._marked(text)
        arguments = argument_rows(text.words, *arcs)
        sentence_of = text.sentence_of()
        wanted = np.zeros(len(text.offsets), bool)
        wanted[sentence_of[text.words >= self._first]] = True
        text = text.keep(wanted[sentence_of])
        tables = {
            "pairs": self._windows(text),
            "arguments": arguments,
            "patterns": self._matcher.rows(text),
            "cooccurrences": self._finder.pairs(text),
        }
        return {name: rows[:, rows.max(axis=0) >= self._first] for name, rows in tables.items()}

    def _marked(self, text: Text) -> Text:
        """The text with each compound's id in the place of its head."""
        places = self._finder.runs(text)
        keys = run_keys(*text.words[places])
        at = pc.index_in(keys, pa.array(self._runs)).fill_null(-1).to_numpy()
        known = at >= 0
        words = text.words.copy()
        words[places[1:, known]] = self._blank
        words[places[0, known]] = self._first + self._numbers[at[known]]
        return Text(words, text.offsets)

    def _windows(self, text: Text) -> Ints:
        text = text.keep(self._positioned[text.words] & (text.words != self._blank))
        contexts = np.where(self._basis[text.words], text.words, -1)
        places = np.flatnonzero(text.words >= self._first)
        found = WindowReader(text, contexts, self._window).at(places)
        return np.stack([np.repeat(found.words, found.sizes), found.contexts]).astype(np.int32)
