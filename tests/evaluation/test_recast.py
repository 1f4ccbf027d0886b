import json
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.errors import CcdsError
from ccds_spark.evaluation import bootstrap
from ccds_spark.evaluation.recast import RecastOptions, recast
from ccds_spark.measures.inclusion import all_five
from ccds_spark.syntax.phrases.tree import Clause, NounPhrase
from tests.composition.memory_lexicon import NOUNS, VERBS, MemoryLexicon

LEXICON = MemoryLexicon(features=14)
SETTINGS = ScoreSettings(skew_features=12, recast_resamples=20)
PHRASES = [Clause(None, verb, NounPhrase(noun)) for noun, verb in product(NOUNS, VERBS)]
POSITIVES = list(permutations(PHRASES, 2))[::7]
RATIO = RecastOptions(weightings=("ratio",))


def dense_vector(text, weighting, operation, options):
    """The scored vector of "verb noun and verb noun", from matrices that are written out."""

    def weights(word, weighting=weighting):
        found = LEXICON.vector(word) if weighting == "nmf" else LEXICON.weights(word, weighting)
        return found[:12].astype(float)

    def phrase(verb, noun):
        w = weights(noun)
        matrix = np.diag(np.r_[0, np.ones(len(w)), 0])
        matrix[0, 1:-1], matrix[1:-1, -1], matrix[0, -1] = w, w, w @ w
        diagonal = {
            "mask": weights(verb) > 0,
            "ppmi-mask": weights(verb, "ppmi") > 0,
            "no-mask": np.ones(len(w)),
            "weighted": weights(verb),
        }[options.verbs]
        return np.diag(np.r_[0, diagonal, 0]) @ matrix

    def view(m):
        a, b, e = m[0, 1:-1], m[1:-1, -1], np.diag(m)[1:-1]
        return {"b": b, "a,b": np.r_[a, b], "matrix": np.r_[a, m[0, -1], e, b]}[options.scored]

    words = text.split()
    x, y = phrase(*words[:2]), phrase(*words[3:])
    if operation == "control":
        return (np.minimum if words[2] == "and" else np.maximum)(view(x), view(y))
    return view(x @ y if words[2] == "and" else (x + y - x @ y) @ (x + y - x @ y))


@pytest.mark.parametrize(
    "options",
    [
        RecastOptions(),
        RecastOptions(connective="or", weightings=("ppmi",)),
        RecastOptions(weightings=("nmf",), verbs="weighted"),
        RecastOptions(weightings=("ppmi",), verbs="no-mask", scored="a,b"),
        RecastOptions(weightings=("log-ratio",), verbs="ppmi-mask", scored="matrix"),
    ],
)
def test_every_score_equals_that_of_the_dense_matrices(options):
    rows = recast(LEXICON, POSITIVES[:40:9], SETTINGS, options).table().to_pylist()
    assert len(rows) == 5 * 4 * 2 * len(options.weightings) * 2 * 2
    for row in rows:
        u, v = (
            dense_vector(row[side], row["weighting"], row["operation"], options)
            for side in ("premise", "hypothesis")
        )
        assert (row["reason"] is None) == (u.any() and v.any())
        if row["reason"] is None:
            expected = all_five(u, v)
            assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_the_four_entries_of_a_draw():
    p, q, p2, q2 = (" ".join(phrase.words) for phrase in PHRASES[:4])
    table = recast(LEXICON, [tuple(PHRASES[:2]), tuple(PHRASES[2:4])], SETTINGS, RATIO).table()
    found = {(r["order"], r["premise"], r["hypothesis"], r["label"]) for r in table.to_pylist()}
    assert len(found) == 8
    assert found >= {
        ("aligned", f"{p} and {p2}", f"{q} and {q2}", True),
        ("aligned", f"{q} and {q2}", f"{p} and {p2}", False),
        ("swapped", f"{p2} and {p}", f"{q} and {q2}", True),
        ("swapped", f"{q2} and {q}", f"{p} and {p2}", False),
    }


def test_the_summary_agrees_with_scikit_learn_on_the_table():
    result = recast(LEXICON, POSITIVES, SETTINGS, RecastOptions(weightings=("ppmi",)))
    summary, table = result.summary(), result.table().to_pandas()
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    assert summary["entries"] == 6000
    assert len({tuple(draw) for draw in result.draws.tolist() if draw[0] != draw[1]}) == 3000

    def check(figure, labels, scores):
        assert figure["value"] == pytest.approx(roc_auc_score(labels, scores))
        assert figure["scored"] == len(scores)
        assert figure["low"] <= figure["value"] <= figure["high"]

    check(summary["frequency"], table.label[:6000], table.frequency[:6000])
    assert table.reason.notna().any()
    for row in summary["results"]:
        rows = table[(table.operation == row["operation"]) & table.reason.isna()]
        for order, part in rows.groupby("order"):
            check(row[order], part.label, part[row["measure"]])
            last = part[part["sample"] == 5]
            expected = roc_auc_score(last.label, last[row["measure"]])
            assert row[order]["samples"][5:] == [pytest.approx(expected)]
        positives = rows[rows.label]
        check(row["aligned_vs_swapped"], positives.order == "aligned", positives[row["measure"]])
        if row["operation"] == "control":
            assert row["aligned_vs_swapped"]["value"] == 0.5


def test_the_interval_reflects_the_sources_and_not_the_entries():
    settings = ScoreSettings(recast_resamples=100)
    figure = recast(LEXICON, POSITIVES[::2], settings, RATIO).summary()["frequency"]
    # Resampling 3,000 independent entries would give a width of about 0.04.
    assert figure["high"] - figure["low"] > 0.15


def test_the_draw_is_seeded_and_can_be_everything():
    def draws(**settings):
        return recast(LEXICON, POSITIVES[:9], ScoreSettings(**settings), RATIO).draws.tolist()

    assert draws(recast_pairs=9) == draws(recast_pairs=9) != draws(recast_pairs=9, seed=1)
    every = draws(recast_pairs=9, recast_all_pairs=True)
    assert sorted(map(tuple, every)) == list(permutations(range(9), 2))


@pytest.mark.parametrize("usable", [0, 1, 2])
def test_sources_that_cannot_be_scored_are_left_out(usable):
    unknown = PHRASES[0], Clause(None, "see/VERB", NounPhrase("unicorn/NOUN"))
    result = recast(LEXICON, [unknown, *POSITIVES[:usable] * 2], SETTINGS)
    summary = result.summary()
    json.dumps(summary, allow_nan=False)
    assert (summary["sources"]["used"], summary["sources"]["total"]) == (usable, usable + 1)
    assert summary["sources"]["left_out"][0]["reason"] == "unicorn/NOUN has no vector"
    assert summary["entries"] == 2 * usable * (usable - 1) == len(result.table()) / 12


def test_an_adjective_needs_no_vector_but_must_be_in_the_corpus(monkeypatch):
    monkeypatch.setattr(LEXICON, "frequency", lambda word: int(word != "unseen/ADJ"))
    rare, unseen = (
        (replace(PHRASES[0], object=NounPhrase(NOUNS[0], (adjective,))), PHRASES[1])
        for adjective in ("rare/ADJ", "unseen/ADJ")
    )
    result = recast(LEXICON, [rare, unseen, *POSITIVES[:2]], SETTINGS, RATIO)
    assert "rare/ADJ" in result.sources[0][0]
    [(premise, _, reason)] = result.left_out
    assert "unseen/ADJ" in premise and "unseen/ADJ" in reason


def test_weighted_verbs_have_no_disjunction():
    with pytest.raises(CcdsError, match="no 'or'"):
        RecastOptions(connective="or", verbs="weighted")


def test_an_entry_scores_the_same_when_most_sources_are_not_drawn():
    def rows(**draw):
        found = recast(LEXICON, POSITIVES[:20], replace(SETTINGS, **draw), RATIO).table()
        return set(map(str, found.drop_columns(["entry", "sample"]).to_pylist()))

    few = rows(recast_pairs=3)
    assert len(few) == 3 * 8 and few < rows(recast_all_pairs=True)


@pytest.mark.parametrize("draws", [15, 3000])
def test_the_interval_is_that_of_weighting_each_entry_by_its_sources(draws):
    settings = replace(SETTINGS, recast_pairs=draws)
    result = recast(LEXICON, POSITIVES, settings, RecastOptions(weightings=("ppmi",)))
    scores = result.scores["ppmi", "skew"][0, 1]  # APinc has ties, and some entries have no score.
    kept = np.flatnonzero(~np.isnan(scores))

    def statistic(counts):
        weights = counts[:, result.draws[kept // 2]].prod(axis=-1)
        return [roc_auc_score(kept % 2 == 0, scores[kept], sample_weight=w) for w in weights]

    resampled = bootstrap.resample(statistic, np.arange(len(POSITIVES)), 20, SETTINGS.seed)
    figure = result.summary()["results"][1]["aligned"]
    assert (figure["low"], figure["high"]) == pytest.approx(bootstrap.interval(resampled))
