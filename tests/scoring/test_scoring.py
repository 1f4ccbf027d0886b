import subprocess
import sys
import tracemalloc
from itertools import product

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats
from threadpoolctl import threadpool_limits

from ccds_spark.composition.meanings import WordMeanings
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import Cause, CcdsError
from ccds_spark.scoring import composed
from ccds_spark.scoring.builtin_measures import MEASURES
from ccds_spark.scoring.builtin_models import MODELS
from ccds_spark.scoring.interface import Pair
from ccds_spark.scoring.scores import score_pairs
from ccds_spark.scoring.selection import scorer, select
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Word
from tests.composition.memory_lexicon import NOUNS, VERBS, MemoryLexicon

SETTINGS = ScoreSettings()
EVERY = [
    scorer(model, measure)
    for model, measure in product(MODELS, MEASURES)
    if MODELS[model].kind in MEASURES[measure].kinds
]
DOG, CAT, BALL = NounPhrase("dog/NOUN"), NounPhrase("cat/NOUN"), NounPhrase("ball/NOUN")
SV, VO = Clause(DOG, "chase/VERB", None), Clause(None, "follow/VERB", CAT)
SVO = Clause(DOG, "see/VERB", BALL)
SHAPES = [
    *(SV, VO, SVO, Word("dog/NOUN"), NounPhrase("cat/NOUN", ("big/ADJ",))),
    Clause(None, "chase/VERB", None, ("fast/ADV",)),
    *(Coordination(SVO, connective, VO) for connective in ("and", "or", "or else", "unless")),
]
SENTENCES = [
    Clause(NounPhrase(subject), verb, NounPhrase(object_))
    for subject, verb, object_ in product(NOUNS, VERBS, NOUNS)
]


def score_phrases(lexicon, pairs, scorers, settings):
    read = [Pair("", "", pair) for pair in pairs]
    return score_pairs(scorers, read, WordMeanings(lexicon, settings))


def one(lexicon, premise, hypothesis, model, measure):
    chosen = [scorer(model, measure)]
    [(values, reasons, *_)] = score_phrases(
        lexicon, [(premise, hypothesis)], chosen, SETTINGS
    ).values()
    return reasons[0] or values[0]


def test_scores_against_scipy():
    lexicon = MemoryLexicon()

    def smoothed(verb, noun):
        v, n = (lexicon.densities[word, "context"].astype(float) for word in (verb, noun))
        return 0.99 * v @ n @ v / np.trace(v @ n @ v) + 0.002 * np.eye(5)

    rho, sigma = smoothed("chase/VERB", "dog/NOUN"), smoothed("follow/VERB", "cat/NOUN")
    divergence = np.trace(rho @ (linalg.logm(rho) - linalg.logm(sigma)))
    assert one(lexicon, SV, VO, "density-context", "r-n") == pytest.approx(1 / (1 + divergence))
    divergence = stats.entropy(*(sum(map(lexicon.vector, x.words)) for x in (SV, VO)))
    assert one(lexicon, SV, VO, "additive", "r-kl-exact") == pytest.approx(1 / (1 + divergence))
    assert one(lexicon, Word("cat/NOUN"), Word("dog/NOUN"), "frequency", None) == pytest.approx(
        np.log(2)
    )


def test_exact_r_n_keeps_eigenvalues_that_composition_has_made_tiny():
    lexicon, random = MemoryLexicon(), np.random.default_rng(0)
    for word in (*SV.words, *VO.words):
        basis = np.linalg.qr(random.normal(size=(5, 5)))[0]
        matrix = np.float32(basis * np.logspace(0, -4, 5) @ basis.T)
        lexicon.densities[word, "gram"] = (matrix + matrix.T) / 2

    def composed(*words):
        v, n = (mpmath.matrix(lexicon.densities[word, "gram"].tolist()) for word in words)
        return v * n * v / sum((v * n * v)[i, i] for i in range(5))

    def log(matrix):
        values, vectors = mpmath.eigsy(matrix)
        return vectors * mpmath.diag(list(map(mpmath.log, values))) * vectors.T

    with mpmath.workdps(40):
        rho, sigma = composed("chase/VERB", "dog/NOUN"), composed("follow/VERB", "cat/NOUN")
        assert min(mpmath.eigsy(sigma)[0]) < 1e-8
        terms = rho * (log(rho) - log(sigma))
        expected = float(1 / (1 + sum(terms[i, i] for i in range(5))))
    assert one(lexicon, SV, VO, "density-gram", "r-n-exact") == pytest.approx(expected)
    lexicon.densities["cat/NOUN", "gram"] = np.diag([1, 1, 0, 0, 0])
    assert one(lexicon, SV, VO, "density-gram", "r-n-exact") == 0


def test_every_scorer_gives_each_pair_a_score_or_a_reason():
    pairs = [*product(SHAPES, SHAPES[:3]), (SV, Word("unicorn/NOUN"))]
    results = score_phrases(MemoryLexicon(features=80), pairs, EVERY, SETTINGS)
    assert list(results) == [each.info for each in EVERY]
    for values, reasons, *_ in results.values():
        assert values.dtype == np.float64
        assert np.isfinite(values).tolist() == [reason is None for reason in reasons]
        assert not any(reasons[:21])  # All but the last three connectives.
        assert "unicorn/NOUN" in str(reasons[-1])


def test_a_phrase_scores_one_against_itself():
    graded = [each for each in EVERY if each.measure.startswith(("r-", "sap", "sbap", "incl"))]
    pairs = [(phrase, phrase) for phrase in SHAPES[:7]]
    for values, *_ in score_phrases(MemoryLexicon(features=80), pairs, graded, SETTINGS).values():
        assert_allclose(values, 1, rtol=1e-9)


def test_a_batch_in_small_blocks_equals_each_pair_alone(monkeypatch):
    lexicon, random = MemoryLexicon(), np.random.default_rng(0)
    pairs = [(SHAPES[i], SHAPES[j]) for i, j in random.integers(len(SHAPES), size=(20, 2))]
    scorers = select(["all", "density-gram-copy-object:r-js", "relational-copy-subject:lin"])
    monkeypatch.setattr(composed, "BLOCK_PAIRS", 3)
    monkeypatch.setattr(composed, "BLOCK_DENSITIES", 3)
    for chosen, (values, reasons, *_) in score_phrases(lexicon, pairs, scorers, SETTINGS).items():
        for pair, value, reason in zip(pairs, values, reasons, strict=True):
            assert one(lexicon, *pair, *chosen[:2]) == (reason or pytest.approx(value))


def test_each_phrase_is_composed_and_decomposed_once(monkeypatch):
    lexicon, calls, eigh = MemoryLexicon(), [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda *given: calls.append(1) or eigh(*given))
    phrases = [Clause(None, verb, NounPhrase(noun)) for verb, noun in product(VERBS, NOUNS)]
    names = ["density-context:r-n", "density-context:r-n-exact", "density-context-copy-object"]
    score_phrases(lexicon, list(product(phrases, phrases)), select(names), SETTINGS)
    assert len(calls) == len(phrases)
    # Two words a phrase. Only the exact measure looks again, to see whether a word is definite.
    lexicon.reads.clear()
    with threadpool_limits(1):
        score_phrases(lexicon, list(product(phrases, phrases)), select(names[:1]), SETTINGS)
        assert lexicon.reads.total() == 2 * len(phrases)
        lexicon.reads.clear()
        score_phrases(lexicon, list(product(phrases, phrases)), select(names), SETTINGS)
        assert lexicon.reads.total() <= 2 * len(phrases) + len(VERBS + NOUNS)


def test_memory_does_not_grow_with_the_number_of_phrases(monkeypatch):
    monkeypatch.setattr(composed, "BLOCK_DENSITIES", 8)
    lexicon, pairs = (
        MemoryLexicon(dimensions=60),
        list(zip(SENTENCES, SENTENCES[::-1], strict=True)),
    )
    tracemalloc.start()
    score_phrases(lexicon, pairs, select(["density-context"]), SETTINGS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60 * 60 * 8 * len(SENTENCES) / 2


@pytest.mark.parametrize("scale", [1e-30, 1e6, 3e38])
def test_the_size_of_the_stored_numbers_does_not_matter(scale):
    long = Clause(NounPhrase("dog/NOUN", ("big/ADJ", "old/ADJ") * 6), "see/VERB", BALL)
    pairs = [(SV, VO), (SVO, Coordination(long, "and", long))]
    names = ["multiplicative", "relational-copy-product", "original-relational-copy-product"]
    scorers = select([*names, "density-context", "relational-copy-subject:cosine"])
    expected = score_phrases(MemoryLexicon(), pairs, scorers, SETTINGS)
    for chosen, found in score_phrases(
        MemoryLexicon(scale=scale), pairs, scorers, SETTINGS
    ).items():
        assert found.reasons.tolist() == [None, None]
        assert_allclose(found.values, expected[chosen].values, rtol=1e-4)


def test_a_zero_composition_is_a_reason_and_not_a_score():
    lexicon = MemoryLexicon()
    for word, axis in zip(SV.words, np.eye(5), strict=False):
        lexicon.vectors[word], lexicon.densities[word, "gram"] = axis, np.diag(axis)
    for chosen in [("multiplicative", "sapinc"), ("density-gram", "r-n")]:
        assert str(one(lexicon, VO, SV, *chosen)).endswith(
            "'dog/NOUN chase/VERB' comes out as zero"
        )


def test_negative_entries_reach_only_the_measures_that_can_take_them():
    lexicon = MemoryLexicon()
    lexicon.vectors["chase/VERB"] = -lexicon.vectors["chase/VERB"]
    scorers = [chosen for chosen in EVERY if chosen.name == "verb-only"]
    results = score_phrases(lexicon, [(VO, SV), (VO, SVO)], scorers, SETTINGS)
    for (_, measure, *_), (_, reasons, *_) in results.items():
        assert reasons[1] is None
        if measure in ("sapinc", "cosine", "euclidean"):
            assert reasons[0] is None
        else:
            assert reasons[0].cause is Cause.NEGATIVE


def test_no_pairs_and_a_mismatched_scorer():
    results = score_phrases(MemoryLexicon(), [], select(), SETTINGS)
    assert [len(each.values) for each in results.values()] == [0] * len(select())
    with pytest.raises(CcdsError, match="does not accept"):
        one(MemoryLexicon(), SV, VO, "skew", "r-n")


def test_scoring_imports_nothing_slow():
    code = "import sys, ccds_spark.scoring.selection; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "numba", "pandas", "pyspark"} & set(modules)
