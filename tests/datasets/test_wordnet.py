import shutil
from collections import Counter
from types import SimpleNamespace

import pyarrow as pa
import pytest

from ccds_spark.datasets.dataset import read_dataset
from ccds_spark.datasets.generation import find_hypernyms, make_datasets, write_datasets
from ccds_spark.errors import CcdsError
from tests.wordnets import hierarchy, write_wordnet

BREEDS = [f"breed{letter}" for letter in "abcdefghij"]
# Each synset's words, and the synset above it. A word's first synset is its first sense.
NOUNS = {
    "entity": None, "animal": "entity", "canine": "animal", "dog hound": "canine",
    "food": "entity", "bone": "food", "dog frankfurter": "food",
    **dict.fromkeys(BREEDS, "animal"),
}  # fmt: skip
VERBS = {"consume": None, "gnaw": "consume", "move": None, "trot": "move"}
WORDS = [f"{word}/NOUN" for synset in NOUNS for word in synset.split()]
WORDS += [f"{word}/VERB" for word in VERBS]


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nltk_data") / "corpora" / "wordnet"
    return write_wordnet(folder, noun=hierarchy(NOUNS), verb=hierarchy(VERBS))


def build(wordnet, sv, vo=(), svo=(), rare=(), **options):
    lexicon = SimpleNamespace(targets=WORDS, frequency=lambda word: 5 if word in rare else 1000)
    arguments = [(v, 0, n) for n, v in map(str.split, sv)]
    arguments += [(v, 1, n) for v, n in map(str.split, vo)]
    clauses = [phrase.split() for phrase in svo]
    counts = (
        pa.table(
            {
                "predicate": [f"{row[0]}/VERB" for row in arguments],
                "relation": pa.array([row[1] for row in arguments], pa.int8()),
                "noun": [f"{row[2]}/NOUN" for row in arguments],
                "count": [3] * len(arguments),
            }
        ),
        pa.table(
            {
                "verb": pa.array([f"{row[1]}/VERB" for row in clauses], pa.string()),
                "subject": pa.array([f"{row[0]}/NOUN" for row in clauses], pa.string()),
                "object": pa.array([f"{row[2]}/NOUN" for row in clauses], pa.string()),
                "count": pa.array([1] * len(clauses), pa.int64()),
            }
        ),
    )
    return make_datasets(lexicon, *counts, wordnet, **options)


def test_hypernyms_are_up_to_two_steps_above_the_first_sense(wordnet):
    above = find_hypernyms(wordnet, WORDS)
    assert above["dog/NOUN"] == ["animal/NOUN", "canine/NOUN"]
    assert above["trot/VERB"] == ["move/VERB"]


def test_nltk_folder_and_zip(wordnet, tmp_path):
    expected = find_hypernyms(wordnet, WORDS)
    archive = shutil.make_archive(tmp_path / "wordnet", "zip", wordnet.parent)
    for location in wordnet.parent.parent, archive, tmp_path:
        assert find_hypernyms(location, WORDS) == expected


def test_missing_or_incomplete_wordnet(tmp_path):
    with pytest.raises(CcdsError, match="no WordNet here"):
        find_hypernyms(tmp_path, WORDS)
    (tmp_path / "data.noun").write_text("")
    with pytest.raises(CcdsError, match="cannot be read as WordNet"):
        find_hypernyms(tmp_path, WORDS)


def test_both_phrases_are_attested_and_files_read_back(wordnet, tmp_path):
    datasets = build(
        wordnet,
        sv=["dog trot", "animal move", "bone trot", "animal consume"],
        vo=["gnaw bone", "consume food"],
        svo=["dog gnaw bone", "bone gnaw dog"],
    )
    expected = [
        ["dog trot", "animal move"],
        ["gnaw bone", "consume food"],
        ["dog gnaw bone", "animal consume food"],
    ]
    paths = write_datasets(datasets, tmp_path / "mine")
    for path, shape, pair in zip(paths, ["sv", "vo", "svo"], expected, strict=True):
        dataset = read_dataset(path)
        assert (dataset.premises, dataset.hypotheses) == (pair, pair[::-1])
        assert (dataset.labels.tolist(), dataset.shapes) == ([True, False], [shape] * 2)


def test_rare_words_are_left_out(wordnet):
    with pytest.raises(CcdsError, match="lower the minimum count"):
        build(wordnet, sv=["dog trot", "animal move"], rare=["animal/NOUN"])


def test_the_seed_decides_and_reuse_is_capped(wordnet):
    sv = ["animal move", *(f"{breed} trot" for breed in BREEDS)]
    rows = build(wordnet, sv, seed=1)["sv"]
    assert rows == build(wordnet, sv[::-1], seed=1)["sv"] != build(wordnet, sv, seed=2)["sv"]
    assert Counter(general for _, general, label in rows if label == "T") == {"animal move": 2}
    assert len(build(wordnet, sv, size=1)["sv"]) == 2
