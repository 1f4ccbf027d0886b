import random
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ccds_spark import Model
from ccds_spark.stages.pipeline import Pipeline
from tests import slow
from tests.conftest import SMALL
from tests.counting.slow_patterns import matches
from tests.texts import conllu

KINDS = {
    "animal": ("feed", "wild", ["dog", "cat", "horse", "fox", "goat", "wolf"]),
    "fruit": ("peel", "ripe", ["apple", "pear", "plum", "fig", "lime", "mango"]),
    "tool": ("forge", "sharp", ["saw", "axe", "file", "drill", "knife", "chisel"]),
}
SETTINGS = SMALL | {"count.triples": False, "space.reduction": "svd"}


def sentences():
    """The last of each kind is coordinated with its siblings, and never said to be of the kind."""
    choice = random.Random(0)
    for _ in range(150):
        for kind, (verb, adjective, members) in KINDS.items():
            a, b = choice.sample(members[:-1], 2)
            c, d = choice.sample(members, 2)
            yield f"{kind}/NOUN such/ADJ as/ADP {a}/NOUN and/CCONJ {b}/NOUN".split()
            yield f"{c}/NOUN or/CCONJ {d}/NOUN".split()
            noun = choice.choice([kind, *members])
            yield [f"{verb}/VERB", (f"{adjective}/ADJ", 3, "amod"), (f"{noun}/NOUN", 1, "obj")]
    yield ["a/DET", "yak/NOUN", "be/AUX", "a/DET", "animal/NOUN"]


def matched():
    for sentence in sentences():
        yield from matches([each if isinstance(each, str) else each[0] for each in sentence])


@pytest.fixture(scope="module")
def models(spark, tmp_path_factory):
    """One corpus, built at once and in two segments. The words get different ids."""
    folder, text = tmp_path_factory.mktemp("taxonomy"), list(sentences())
    (folder / "a.conllu").write_text(conllu(text[:-4]))
    (folder / "b.conllu").write_text(conllu(text[-4:]))
    Pipeline(folder / "once", SETTINGS).run([folder / "a.conllu", folder / "b.conllu"])
    twice = Pipeline(folder / "twice", SETTINGS)
    twice.ingest(folder / "b.conllu")
    twice.run([folder / "a.conllu", folder / "b.conllu"])
    return Model.open(folder / "once"), Model.open(folder / "twice")


def test_the_table_of_patterns_equals_the_slow_matchers(models):
    expected = Counter(row for row in matched() if slow.is_content(row[0]))
    for model in models:
        table = model.table("patterns").to_pylist()
        assert {(r["word"], r["pattern"], r["other"]): r["count"] for r in table} == expected


def test_scores_do_not_depend_on_the_stores_history(models):
    assert len(models[1].snapshot.segments) == 2
    pairs = [(x, y) for x in models[0].targets for y in models[0].targets]
    assert_allclose(*(model.score_pairs(pairs) for model in models), atol=1e-5)


def background():
    """Siblings with no contexts of their own would be synonyms. And the classifier reads the fine
    dimensions of a vector, which a corpus has only if it has some hundreds of words.
    """

    def clause(verb, adjective, noun):
        return [f"{verb}/VERB", (f"{adjective}/ADJ", 3, "amod"), (f"{noun}/NOUN", 1, "obj")]

    for _, _, members in KINDS.values():
        yield from (clause(f"{word}ify", f"{word}ish", word) for word in 2 * members)
    choice = random.Random(1)
    for topic in 12 * list(range(200)):
        yield clause(*(f"{letter}{(topic + choice.randrange(4)) % 200}" for letter in "van"))


def test_a_word_entails_its_kind_even_with_no_pattern_between_them(spark, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu([*sentences(), *background()]))
    Pipeline(tmp_path / "store", SETTINGS).run(tmp_path / "a.conllu")
    model = Model.open(tmp_path / "store")
    for kind, (_, _, members) in KINDS.items():
        for word in members:
            others = [(word, other) for other in (*KINDS, *members) if other not in (kind, word)]
            right, *wrong = model.score_pairs([(word, kind), (kind, word), *others])
            assert right > max(wrong)


def test_the_verdict_and_thin_evidence(models):
    found = models[0].entails("feed wild dog", "feed animal")
    assert (found.verdict, found.thin) == (True, False)
    assert [(step.premise, step.hypothesis) for step in found.evidence] == [
        ("dog/NOUN", "animal/NOUN")
    ]
    assert models[0].entails("animal", "dog").verdict is False
    assert models[0].entails("yak", "animal").thin
    assert models[0].entails("dog", "animal", "additive").verdict is None


def test_a_hyponym_matrix_mixes_a_word_with_what_it_covers(models):
    fruits = KINDS["fruit"][2]
    for word, covered in ("fruit", fruits[:-1]), ("peel", ["fruit", *fruits]):
        vectors = map(models[0].vector, [word, *covered])
        expected = sum(np.outer(v, v) / (v @ v) for v in vectors)
        assert_allclose(models[0].density(word, "hyponym", normalise=False), expected, atol=1e-5)


def test_a_corpus_with_no_hyponymy_patterns_has_scores_but_thin_evidence(built):
    found = Model.open(built).entails("dog", "animal")
    assert 0 < found.score < 1
    assert found.thin
