import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from ccds_spark import CcdsError
from ccds_spark.experiments import case_study, printed, word_pairs
from ccds_spark.experiments.recount import stands_for
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.stages.reproduce import recount
from tests.texts import conllu

WINDOW = 3
NAMES = {
    "evidence": ["evidence/NOUN", "evidence/VERB"],
    "cigarettes": ["cigarette/NOUN"],
    "smoking": ["smoke/VERB", "smoking/ADJ", "smoking/NOUN"],
    "smoke/NOUN": ["smoke/NOUN"],
    "gun": ["gun/NOUN", "gun/PROPN"],
    "BB": ["bb/PROPN"],
    "the": ["the/DET"],
    "zyzzyva": [],
}
WORDS = [*(word for words in NAMES.values() for word in words), "of/ADP", ",/PUNCT"]
SET = [
    ["car/NOUN", "at/ADP", "zebra/NOUN", ",/PUNCT", "crossing/NOUN"],
    *[["zebra/NOUN", "car/NOUN", "cross/VERB"]] * 2,
    ["zebra/NOUN", "cross/VERB", "animal/NOUN"],
    *[["animal/NOUN", "zebra/NOUN"]] * 4,
    ["goldfish/NOUN", "pet/NOUN"],
    ["cat/NOUN", "fish/NOUN"],
    *[["fill/VERB", "full/ADJ", "glass/NOUN"]] * 3,
    ["drink/VERB", "empty/ADJ", "glass/NOUN"],
    ["drink/VERB", "full/ADJ", "wine/NOUN"],
]
RANDOM = random.Random(0)
SENTENCES = [RANDOM.choices(WORDS, k=RANDOM.randint(1, 12)) for _ in range(300)] + SET


@pytest.fixture(scope="module")
def model(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recount")
    for name, sentences in ("first", SENTENCES[:150]), ("second", SENTENCES[150:]):
        (folder / f"{name}.conllu").write_text(conllu(sentences))
        model = Pipeline(folder / "store", {"count.window": WINDOW}).ingest(
            folder / f"{name}.conllu"
        )
    assert len(model.files("tokens")) > 1
    return model


@pytest.fixture(scope="module")
def counts(model):
    return recount(Tasks(), model, [list(NAMES), *printed.SHARES, printed.CASE_STUDY])


def windows(words):
    """The words around each occurrence of some words."""
    for sentence in SENTENCES:
        kept = [word for word in sentence if not word.endswith("/PUNCT")]
        for i, word in enumerate(kept):
            if words is None or word in words:
                yield [near for j, near in enumerate(kept) if 0 < abs(i - j) <= WINDOW]


def test_a_name_stands_for_its_lemma_with_any_tag_and_for_what_it_inflects(model, counts):
    assert {name: stands_for(model.lexicon.vocabulary, name) for name in NAMES} == NAMES
    seen = Counter(word for sentence in SENTENCES for word in sentence)
    assert counts.words(["gun"]) == {"gun": {word: seen[word] for word in NAMES["gun"]}}


def test_pairs_and_triples_equal_a_slow_count(counts):
    for name, words in NAMES.items():
        around = list(windows(words))
        assert counts.count(name) == sum(map(len, around))
        for context, contexts in NAMES.items():
            assert counts.count(name, context) == sum(w in contexts for ws in around for w in ws)
        for first, second in combinations(NAMES, 2):
            expected = sum(
                sum(w in NAMES[first] for w in ws) * sum(w in NAMES[second] for w in ws)
                for ws in around
            )
            assert counts.count(name, first, second) == expected
            assert counts.count(name, second, first) == expected


def test_ppmi_follows_its_definition(counts):
    total = sum(map(len, windows(None)))
    glass, full = (sum(map(len, windows([word]))) for word in ("glass/NOUN", "full/ADJ"))
    expected = math.log((3 / total) / (glass / total * full / total))
    assert counts.ppmi("glass", ["gun", "full", "zyzzyva"]) == pytest.approx([0, expected, 0])


def test_word_pairs_give_matrices_and_shares(counts):
    found = word_pairs.run(counts, ("car", "animal", "zebra", "crossing"))
    assert found["matrices"] == [[[3, 3], [3, 3]], [[5, 1], [1, 1]]]
    assert (found["shares"], found["paper"]["shares"]) == ([0.75, 0.25], [0.91, 0.09])
    divergence = math.log(0.5 / (5 / 6)) / 2 + math.log(0.5 / (1 / 6)) / 2
    assert found["r_kl"][0] == pytest.approx(1 / (1 + divergence))
    assert found["r_n"][0] > 0 and found["r_n"][1] == 0  # The car's matrix has rank 1.


def test_a_share_of_nothing_is_no_evidence(counts):
    apart = word_pairs.run(counts, ("goldfish", "cat", "pet", "fish"))
    unseen = word_pairs.run(counts, ("bird", "dancing", "night", "owl"))
    assert apart["shares"] is None and apart["r_kl"] == [0, 0]
    assert unseen["shares"] is None and unseen["r_kl"] is None
    [section] = word_pairs.sections([apart, unseen])
    assert all(row.cells[-1].startswith("no evidence") for row in section.grids[0].rows)


def test_the_case_study_keeps_the_last_noun(counts):
    found = case_study.run(counts, printed.CASE_STUDY)
    assert found["counts"] == [[1, 1], [0, 1], [0, 3], [1, 3]]
    _, (_, wine), _, (empty, glass) = found["weights"]
    ours = found["readings"]["the paper's masks"]
    assert [order["b"] for order in ours["orders"]] == [[0, glass, 0], [0, wine, 0]]
    assert [order["distance"] for order in ours["orders"]] == pytest.approx(
        [math.hypot(empty, glass), math.hypot(empty, glass - wine, glass)]
    )
    papers = found["readings"]["the paper's masks and weights"]["orders"]
    assert [round(order["distance"], 5) for order in papers] == [15.00133, 15.00167]


def test_a_zero_conjunction_has_no_distance():
    found = case_study.compare(np.array([[1, 0, 0], [0, 1, 1]]), np.ones((2, 3)))
    assert [order["distance"] for order in found["orders"]] == [None, None]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (["car", "cat", "smoke", "smoking"], "both stand for smoke/VERB"),
        (["car", "cat", "smoking gun", "pet"], "expected one word, got 'smoking gun'"),
        (["", "cat", "fish", "pet"], "expected one word"),
    ],
)
def test_names_that_cannot_be_counted_are_refused(model, study, message):
    with pytest.raises(CcdsError, match=message):
        recount(Tasks(), model, [study])
