"""Score annotation against a treebank that has the same tokens."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotator.treebank import Treebank
from ccds_spark._util.arrays import Bools
from ccds_spark._util.strings import mask
from ccds_spark.syntax.sentences import Arcs
from ccds_spark.syntax.words import Relation

_COARSE = {"NOUN": "N", "PROPN": "N", "VERB": "V", "ADJ": "ADJ", "ADV": "ADV"}


def word_accuracy(gold: Treebank, words: pa.StringArray) -> dict[str, float]:
    lemmas, tags = _split(words)
    true_tags = gold["tag"].to_pylist()
    coarse = [
        _COARSE.get(a) == _COARSE.get(b) for a, b in zip(tags.to_pylist(), true_tags, strict=True)
    ]
    right_lemma = mask(pc.equal(lemmas, gold["lemma"]))
    return {
        "coarse tags": float(np.mean(coarse)),
        "all 17 tags": pc.mean(pc.equal(tags, gold["tag"])).as_py(),
        "noun and verb lemmas": right_lemma[gold.is_in("tag", "NOUN VERB")].mean(),
    }


def arc_f1(gold: Treebank, truth: Arcs, words: pa.StringArray, found: Arcs) -> dict[str, float]:
    """F1 for each relation that `truth` has. Arguments of be, have and do are left out."""
    scores = {}
    for relation in map(Relation, np.unique(truth.relations)):
        wanted = _pairs(truth, relation, _is_light(gold["lemma"]))
        given = _pairs(found, relation, _is_light(_split(words)[0]))
        scores[relation.name.lower()] = 2 * len(wanted & given) / (len(wanted) + len(given))
    return scores


def _split(words: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    parts = pc.split_pattern(words, "/", max_splits=1, reverse=True)
    return pc.list_element(parts, 0), pc.list_element(parts, 1)


def _is_light(lemmas: pa.StringArray) -> Bools:
    return mask(pc.is_in(lemmas, pa.array(["be", "have", "do"])))


def _pairs(arcs: Arcs, relation: Relation, is_light: Bools) -> set[tuple[int, int]]:
    kept = (arcs.relations == relation) & ~is_light[arcs.predicates]
    return set(zip(arcs.predicates[kept].tolist(), arcs.nouns[kept].tolist(), strict=True))
