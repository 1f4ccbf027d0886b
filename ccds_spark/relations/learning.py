"""From counts to each word's profile: its vectors, its statistics and its lists of other words.

Words are numbered from the commonest, so nothing here depends on a store's word ids.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from ccds_spark._util.arrays import Bools, Floats, Ints, in_blocks
from ccds_spark._util.threads import meanwhile
from ccds_spark.algebra.sparse import both_ways, row_numbers, strongest, total, without_columns
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.matching import lemmas_and_tags
from ccds_spark.counting.patterns import HYPONYMY, Pattern
from ccds_spark.measures.association import salience
from ccds_spark.relations import affixes, polarity, spaces
from ccds_spark.relations.observations import Observations
from ccds_spark.relations.profiles import FAMILY, LINKED_BY, PATTERN_GROUPS, encode, link_keys
from ccds_spark.relations.statistics import expectations, neighbourhoods, roles
from ccds_spark.syntax.words import TAGS

LENGTHS = {"hyponyms": 64, "hypernyms": 12, "conjuncts": 20, "opposites": 4, "parts": 10}
"""How many words each list keeps. These set the cost of comparing two words."""

_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
_LEAST_RELATIVE = 10  # occurrences


def learn_profiles(seen: Observations) -> dict[str, pa.Table]:
    """The tables that `Profiles` reads, by name."""
    tags = pc.index_in(lemmas_and_tags(seen.words)[1], pa.array(TAGS)).to_numpy()
    classes = [tags == TAGS.index(tag) for tag in _CLASSES]
    *_, adjectives, adverbs, names = classes
    hyponyms = total(seen.patterns[pattern] for pattern in HYPONYMY)
    # Names far outnumber nouns in these patterns, and would crowd them out of every summary.
    kinds = without_columns(hyponyms, names)
    conjuncts = _conjuncts(seen, adjectives | adverbs)

    meaning = spaces.meaning_space(seen, kinds, conjuncts, names)
    neighbours = meanwhile(lambda: neighbourhoods(meaning, classes))
    below, above = spaces.pattern_spaces(hyponyms, kinds)
    positives = _made_from(seen, affixes.negated, meaning, least_cosine=-1)
    opposites = polarity.opposites(seen, positives, meaning)
    vectors = {
        "meaning": meaning,
        "below": below,
        "above": above,
        "polarity": polarity.polarity_space(seen, opposites, meaning, classes[:-1]),
    }
    # A verb's or an adjective's nouns do for it what hyponyms do for a noun.
    arguments = without_columns(total(seen.arguments.values()), names)
    lists = {
        "hyponyms": salience(kinds) + salience(arguments),
        "hypernyms": salience(hyponyms.T.tocsr()),
        "conjuncts": salience(without_columns(conjuncts, names)),
        "opposites": opposites,
        "parts": salience(_parts(seen)),
    }
    statistics = roles(seen, kinds)
    statistics |= {"count": seen.frequencies, "breadth": np.linalg.norm(above, axis=1)}
    statistics |= expectations(statistics, meaning, classes)

    columns = {
        "word": seen.words,
        "id": seen.ids.astype(np.int32),
        "tag": tags.astype(np.int8),
        "head": seen.heads.astype(np.int32),
        "positive": positives,
        "adjective": _made_from(seen, affixes.adjectives, meaning, least_cosine=0.15),
        **_families(seen, tags),
    }
    for space, values in vectors.items():
        blocks = [encode(space, block) for block in in_blocks(values)]
        columns |= {key: pa.concat_arrays([each[key] for each in blocks]) for key in blocks[0]}
    for name, matrix in lists.items():
        kept = strongest(matrix, LENGTHS[name]).sorted_indices()
        for key, values in (name, kept.indices.astype(np.int32)), (f"{name}_weights", kept.data):
            columns[key] = pa.ListArray.from_arrays(kept.indptr.astype(np.int32), values)
    links = pa.table({"key": _links(seen)})
    statistics |= neighbours.result()
    columns |= {name: values.astype(np.float32) for name, values in statistics.items()}
    rows = np.flatnonzero(seen.ids < 0)
    compounds = {
        "word": seen.words.take(rows),
        "row": rows,
        "count": seen.frequencies[rows].astype(int),
    }
    return {
        "profiles": pa.table(columns),
        "links": links,
        "known_compounds": pa.table(compounds),  # apart, as reading any phrase needs them
    }


def _conjuncts(seen: Observations, modifiers: Bools) -> csr_array:
    """The pattern AND reads whole lists, but only of nouns and verbs."""
    cued = total(seen.cues[cue] for cue in (Cue.AND, Cue.OR, Cue.COMMA, Cue.BOTH))
    return both_ways(seen.patterns[Pattern.AND] + without_columns(cued, ~modifiers))


def _parts(seen: Observations) -> csr_array:
    """A row for each whole."""
    part_first = seen.cues[Cue.OF_A] + seen.cues[Cue.PART_OF]
    return total([part_first.T, *(seen.cues[c] for c in (Cue.POSSESSIVE, Cue.HAS, Cue.CONSISTS))])


def _links(seen: Observations) -> Ints:
    groups = (total(seen.patterns[p].T for p in group) for group in PATTERN_GROUPS.values())
    matrices = dict(zip(LINKED_BY, [*seen.cues.values(), *groups], strict=True))
    keys = []
    for kind, (name, matrix) in enumerate(matrices.items()):
        found = link_keys(row_numbers(matrix), matrix.indices, kind, matrix.data.astype(int))
        # These two link so many pairs by chance that a single match says nothing.
        keys.append(found[matrix.data > 1] if name in ("of", "compound") else found)
    return np.sort(np.concatenate(keys))


def _families(seen: Observations, tags: Ints) -> dict[str, Ints]:
    """The columns of `FAMILY`, with -1 for none."""
    common = (seen.frequencies >= _LEAST_RELATIVE) & (seen.ids >= 0) & (tags != TAGS.index("PROPN"))
    rows = np.flatnonzero(common)
    lemmas = lemmas_and_tags(seen.words.take(rows))[0].to_pylist()
    _, stems = np.unique([affixes.stem(lemma) for lemma in lemmas], return_inverse=True)
    found: dict[str, Ints] = {}
    for tag, column in FAMILY.items():
        own = tags[rows] == TAGS.index(tag)
        distinct, first = np.unique(stems[own], return_index=True)
        commonest = np.full(len(rows), -1)
        commonest[distinct] = rows[own][first]
        found[column] = np.full(len(tags), -1, np.int32)
        found[column][rows] = commonest[stems]
    return found


def _made_from(
    seen: Observations,
    sources: Callable[[str], Iterable[str]],
    meaning: Floats,
    least_cosine: float,
) -> Ints:
    """The row of the word that each is made from by an affix, or -1."""
    named = [(row, s) for row, word in enumerate(seen.words.to_pylist()) for s in sources(word)]
    rows = pc.index_in(pa.array([source for _, source in named], pa.string()), seen.words)
    found = np.full(len(meaning), -1, np.int32)
    for (row, _), source in zip(named, rows.to_pylist(), strict=True):
        if source is not None and found[row] < 0 and meaning[row] @ meaning[source] >= least_cosine:
            found[row] = source
    # A far rarer source is an accident of spelling, as "terest" is for "interest".
    return np.where(20 * seen.frequencies[found] >= seen.frequencies, found, -1).astype(np.int32)
