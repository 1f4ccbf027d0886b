import random
import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from ccds_spark.counting.matching import Matcher
from ccds_spark.counting.patterns import Pattern
from ccds_spark.counting.text import Text
from tests.counting.slow_patterns import matches

TAGS = {
    "NOUN": "dog cat fox animal pet kind species capital",
    "PROPN": "france paris",
    "ADJ": "small wild other such",
    "ADV": "especially thereby also",
    "DET": "a the some",
    "VERB": "include kill shoot know call",
    "AUX": "be",
    "ADP": "as of in by like",
    "CCONJ": "and or",
    "PRON": "which its",
    "PUNCT": ', ( ) " -',
}
WORD = {lemma: f"{lemma}/{tag}" for tag, lemmas in TAGS.items() for lemma in lemmas.split()}
WORDS = list(WORD.values())
MATCHER = Matcher(pa.array(WORDS))


def found(sentences):
    ids = np.array([WORDS.index(word) for sentence in sentences for word in sentence], np.int32)
    rows = MATCHER.rows(Text(ids, np.cumsum([0, *map(len, sentences)], dtype=np.int32)))
    return Counter((WORDS[y], Pattern(pattern), WORDS[x]) for y, pattern, x in rows.T)


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        ("animal , such as dog , the wild cat and fox , pet", "SUCH_AS", "dog cat fox < animal"),
        ("animal ( such as dog ) , cat", "SUCH_AS", "dog < animal"),
        ("dog , small cat and other wild animal", "AND_OTHER", "dog cat < animal"),
        ('the " fox " ( a dog ) be a small , wild species of animal', "IS_A", "fox < animal"),
        ("the capital of france be a pet", "IS_A", "capital < pet"),
        ("animal include pet dog", "INCLUDING", "dog < animal"),
        ("animal like cat - fox", "LIKE", "fox < animal"),
        ("kill the wild fox by shoot", "BY", "shoot < kill"),
        ("shoot , and thereby kill", "THEREBY", "shoot < kill"),
        ("fox pet dog", "COMPOUND", "pet < dog"),
    ],
)
def test_a_pattern_links_the_right_heads(text, pattern, expected):
    *hyponyms, _, hypernym = expected.split()
    rows = found([[WORD[lemma] for lemma in text.split()]])
    assert {(y, x) for y, each, x in rows if each.name == pattern} == {
        (WORD[hypernym], WORD[x]) for x in hyponyms
    }


def test_matches_equal_the_slow_matchers_sentence_by_sentence():
    choose = random.Random(0).choice
    nouns = TAGS["NOUN"].split()
    cues = "such as|and other|be a|which be also a|, especially|know as|and thereby|, and|kind of"
    pieces = [*WORD, *nouns * 4, *cues.split("|"), ", dog" * 13, "small , wild", "kill", "by kill"]
    sentences = [
        [WORD[lemma] for lemma in re.findall(r"\w+|\S", text)]
        for text in (" ".join(choose(pieces) for _ in range(n % 14)) for n in range(6000))
    ]
    expected = Counter(row for sentence in sentences for row in matches(sentence))
    assert len({pattern for _, pattern, _ in expected}) >= 12
    assert found(sentences) == expected
