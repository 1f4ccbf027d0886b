"""Cues and compounds, against regular expressions over a sentence's text."""

import random
import re
from collections import Counter
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa
import pytest

from ccds_spark.counting.cooccurrence import PairFinder
from ccds_spark.counting.cues import Cue
from ccds_spark.counting.text import Text


def found(sentences):
    """The pairs and the runs, spelt out."""
    words = sorted({word for sentence in sentences for word in sentence})
    ids = np.array([words.index(word) for sentence in sentences for word in sentence], np.int32)
    text = Text(ids, np.array([0, *accumulate(map(len, sentences))]))
    finder = PairFinder(pa.array(words))
    pairs = Counter((words[x], Cue(cue), words[y]) for x, cue, y in finder.pairs(text).T)
    return pairs, Counter(tuple(words[i] for i in run) for run in ids[finder.runs(text)].T)


TAGS = {"N": "NOUN", "V": "VERB", "A": "ADJ", "R": "ADV", "P": "PROPN", "D": "DET", "O": "PRON"}


def tagged(text):
    """`dog:N` is a noun, and a word with no letter has the tag ADP."""
    parts = (token.partition(":") for token in text.split())
    return [f"{lemma}/{TAGS.get(letter, 'ADP')}" for lemma, _, letter in parts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hot:A or cold:A", "hot OR cold"),
        ("either:D hot:A or cold:A", "hot EITHER cold"),
        ("neither the:D dog:N nor the:D old:A cat:N", "dog EITHER cat"),
        ("both:D the:D big:A dog:N and the:D cat:N", "dog BOTH cat"),
        ("rich:A and poor:A alike", "rich BOTH poor"),
        ("from the:D top:N to the:D bottom:N", "top RANGE bottom"),
        ("the:D top:N to the:D bottom:N", ""),
        ("buy:V rather than sell:V", "buy RATHER sell"),
        ("not slowly:R but quickly:R", "slowly RATHER quickly"),
        ("small:A but strong:A", "small BUT strong"),
        ("football:N ( soccer:N )", "football BRACKETS soccer"),
        ("football:N ( soccer:N rule:V )", ""),
        ("the:D fat:N , or blubber:N , melt:V", "fat ALIAS blubber"),
        ("fat:N , or blubber:N melt:V", "fat COMMA blubber"),
        ("the:D wheel:N of a:D sports:N car:N", "wheel OF_A car"),
        ("car:N 's wheel:N", "car POSSESSIVE wheel"),
        ("happy:A with sad:A", ""),
        ("hot:A or run:V", ""),
        ("dog:N and dog:N", ""),
        ("hot:A or well:A - know:V", ""),
        ("high:A pressure:N meet:V low:A pressure:N", "high PARALLEL low"),
        ("turn:V left:R then turn:V right:R", "left PARALLEL right"),
    ],
)
def test_cues(text, expected):
    pairs, _ = found([tagged(text)])
    spelt = [f"{x.split('/')[0]} {cue.name} {y.split('/')[0]}" for x, cue, y in pairs.elements()]
    assert " ".join(spelt) == expected


def slow_runs(sentence):
    letters = "".join(
        "U"
        if word == "up/ADP"
        else "-"
        if word == "-/ADP"
        else LETTERS.get(word.split("/")[1], ".")
        for word in sentence
    )
    for match in re.finditer(r"V(O?)U", letters):
        yield sentence[match.start()], sentence[match.end() - 1], sentence[match.end() - 1]
    for match in re.finditer(r"A?[NP]+(?![NP-])", letters):
        run, words = match[0], sentence[match.start() : match.end()]
        if run.endswith("PPP") and not run.endswith("PPPP"):
            yield words[-1], words[-3], words[-2]
        elif len(run) > 1 and not run.endswith("PPPP"):
            yield words[-1], words[-2], words[-2]


def slow_pairs(sentence):
    """For the cues "or" and PARALLEL."""
    tags = [word.split("/")[1] for word in sentence] + [None]
    words = [*sentence, None]

    def is_head(i):
        in_run = tags[i] == "NOUN" and tags[i + 1] in ("NOUN", "PROPN")
        return tags[i] in ("NOUN", "VERB", "ADJ", "ADV") and not in_run and words[i + 1] != "-/ADP"

    def is_pair(i, j):
        inside = i >= 0 and j < len(sentence)
        return inside and is_head(i) and is_head(j) and tags[i] == tags[j] and words[i] != words[j]

    letters = "".join(
        "|" if w == "or/ADP" else LETTERS.get(t, ".") for w, t in zip(sentence, tags, strict=False)
    )
    for i in range(len(sentence)):
        pattern = r"N\|[DA]*[NP]+" if tags[i] == "NOUN" else r".\|D*."
        if (match := re.compile(pattern).match(letters, i)) and is_pair(i, match.end() - 1):
            yield words[i], Cue.OR, words[match.end() - 1]
    for word in {
        w for w, tag in zip(sentence, tags, strict=False) if LETTERS.get(tag, ".") in "NVARP"
    }:
        uses = [i for i, each in enumerate(sentence) if each == word]
        for i, j in ((i + side, j + side) for i, j in pairwise(uses) for side in (-1, 1)):
            if is_pair(i, j):
                yield words[i], Cue.PARALLEL, words[j]


LETTERS = {tag: letter for letter, tag in TAGS.items()}


def test_random_sentences_against_the_slow_versions():
    words = tagged("dog:N cat:N run:V eat:V hot:A old:A fast:R ann:P lee:P the:D it:O or or up -")
    choices = random.Random(0)
    sentences = [choices.choices(words, k=choices.randint(0, 12)) for _ in range(3000)]
    pairs, runs = found(sentences)
    assert runs == Counter(run for sentence in sentences for run in slow_runs(sentence))
    assert pairs == Counter(pair for sentence in sentences for pair in slow_pairs(sentence))
    assert min(runs.total(), pairs.total()) > 100
