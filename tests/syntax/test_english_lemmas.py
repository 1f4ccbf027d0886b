import subprocess
import sys

import pytest

from ccds_spark.syntax.english.lemmas import lemmatise

EXAMPLES = {
    "NOUN": "dogs:dog babies:baby boxes:box wolves:wolf children:child mice:mouse women:woman"
    " analyses:analysis movies:movie species:species bus:bus class:class specimen:specimen",
    "VERB": "chased:chase barked:bark hoping:hope hopping:hop staring:stare starring:star"
    " tries:try ate:eat written:write sang:sing dying:die goes:go need:need bring:bring",
    "ADJ": "bigger:big happiest:happy larger:large better:good clever:clever honest:honest",
    "AUX": "was:be 're:be ca:can wo:will has:have",
    "PART": "n't:not n’t:not",
    "PROPN": "Paris:paris Jones:jones",
}


@pytest.mark.parametrize("tag", EXAMPLES)
def test_dictionary_forms(tag):
    expected = dict(pair.split(":") for pair in EXAMPLES[tag].split())
    assert {form: lemmatise(form, tag) for form in expected} == expected


def test_words_that_no_corpus_has():
    assert lemmatise("wugs", "NOUN") == "wug"
    assert lemmatise("glorpified", "VERB") == "glorpify"
    assert lemmatise("blorpizing", "VERB") == "blorpize"


def test_the_tag_decides():
    assert [lemmatise("leaves", tag) for tag in ("NOUN", "VERB")] == ["leaf", "leave"]


def test_spelling_is_normalised():
    assert lemmatise("CAFE\u0301S", "NOUN") == "café"
    assert lemmatise("New York", "PROPN") == "new_york"


def test_lemmas_and_versions_need_no_compiler():
    program = (
        "import sys; from ccds_spark.syntax.english.lemmas import lemmatise;"
        "lemmatise('dogs', 'NOUN'); assert 'numpy' not in sys.modules;"
        "from ccds_spark.corpus.annotators import annotator_version; annotator_version('fast');"
        "assert not {'numba', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
