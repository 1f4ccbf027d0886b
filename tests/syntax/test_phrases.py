import subprocess
import sys
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import Cause, Reason, Unscorable
from ccds_spark.scoring.scores import read_pairs
from ccds_spark.syntax.phrases.reader import Reader, read_word
from ccds_spark.syntax.phrases.tree import Clause, Coordination, NounPhrase, Word, spell
from ccds_spark.syntax.words import Relation

COUNTS = {
    "NOUN": "dog 900 cat 800 mouse 300 animal 700 research 500 note 500 study 500 report 500 "
    "sign 300 contract 400 document 300 will 50 person 900 firm 300 group 600 food 400 bone 200 "
    "chase 20 run 100 wine 90 glass 90 man 900 null 30 one 40 bed 90 "
    "police 900 officer 900 gold 900 ring 300 pari 2",
    "PROPN": "paris 900 dogs 900",
    "VERB": "dog 1 chase 300 run 900 research 300 note 500 study 300 report 500 sign 600 "
    "contract 40 write 900 found 300 find 900 eat 500 bone 1 drink 300 fill 300 "
    "change 400 hit 90 be 90000 police 20 install 900 instal 2 fulfil 300 fulfill 200",
    "ADJ": "big 900 black 400 small 500 firm 60 gold 30 thirty 9 honest 50",
    "ADV": "quickly 300 very 900",
}


class Words:
    def __init__(self, *links):
        self.links, self.asked = links, 0
        self.counts = {
            f"{word}/{tag}": int(count)
            for tag, text in COUNTS.items()
            for word, count in zip(text.split()[::2], text.split()[1::2], strict=True)
        }

    def frequency(self, word):
        return self.counts.get(word, 0)

    def argument_count(self, *link):
        self.asked += 1
        return 20 * (link in self.links)


def noun(lemma, *adjectives):
    return NounPhrase(f"{lemma}/NOUN", tuple(f"{each}/ADJ" for each in adjectives))


def read(text, shape=None):
    return Reader(Words()).pair(text, text, shape)[0]


@pytest.mark.parametrize(
    "text",
    [
        "dog chase cat",
        "dog/NOUN chase/VERB cat/NOUN",
        "dog-n chase-v cat-n",
        "Dogs/noun chased cat/NOUN",
        "  The dogs chased a cat. ",
        "“THE DOG CHASES THE CATS!”",
        "the dog is chasing his cat",
        "the dog will have chased the cat",
        "dogs have been chasing cats",
        "cat was chased by dog",
        "the cats are being chased by a dog",
        "the/DET cat/NOUN be/AUX chase/VERB by/ADP dog/NOUN ./PUNCT",
    ],
)
def test_one_clause_written_many_ways(text):
    assert read(text) == Clause(noun("dog"), "chase/VERB", noun("cat"))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Dogs", Word("dog/NOUN")),
        ("the dog", Word("dog/NOUN")),
        ("bed", Word("bed/NOUN")),
        ("null", Word("null/NOUN")),
        ("to run", Word("run/VERB")),
        ("a big, black dog", noun("dog", "big", "black")),
        ("the cat was hit", Clause(None, "hit/VERB", noun("cat"))),
        ("the will changed", Clause(noun("will"), "change/VERB", None)),
        ("an honest man", noun("man", "honest")),
        ("gold ring", noun("ring", "gold")),
        ("dogs chase", Clause(noun("dog"), "chase/VERB", None)),
        ("instal/VERB", Word("install/VERB")),
        ("dogs will instal", Clause(noun("dog"), "install/VERB", None)),
        ("fulfill", Word("fulfill/VERB")),
        ("someone runs", Clause(noun("person"), "run/VERB", None)),
        ("firm found group", Clause(noun("firm"), "found/VERB", noun("group"))),
        ("the dog found a bone", Clause(noun("dog"), "find/VERB", noun("bone"))),
        (
            "big dogs quickly ate the small mice",
            Clause(noun("dog", "big"), "eat/VERB", noun("mouse", "small"), ("quickly/ADV",)),
        ),
    ],
)
def test_shapes(text, phrase):
    assert read(text) == phrase


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("drank wine and filled glass", "drink wine and fill glass"),
        ("the man drank wine or else filled a glass", "man drink wine or else man fill glass"),
        ("dogs run unless cats eat", "dog run unless cat eat"),
        ("dogs, cats and mice run", "dog run and cat run and mouse run"),
        ("dogs chase cats or mice", "dog chase cat or dog chase mouse"),
        ("cats and mice were chased by dogs", "dog chase cat and dog chase mouse"),
        ("mice were chased by dogs and cats", "dog chase mouse and cat chase mouse"),
        ("big and small dogs", "big dog and small dog"),
    ],
)
def test_conjuncts_share_words(text, meaning):
    assert " ".join(word.split("/")[0] for word in spell(read(text)).split()) == meaning


def test_and_binds_tighter_than_or():
    dog, cat, mouse = Word("dog/NOUN"), Word("cat/NOUN"), Word("mouse/NOUN")
    assert read("dog or cat and mouse") == Coordination(dog, "or", Coordination(cat, "and", mouse))
    assert read("dog or cat or mouse") == Coordination(Coordination(dog, "or", cat), "or", mouse)


def test_the_other_side_settles_a_shape():
    assert (
        spell(Reader(Words()).pair("research note", "write food")[0]) == "research/VERB note/NOUN"
    )
    assert spell(Reader(Words()).pair("research note", "cat write")[0]) == "research/NOUN note/VERB"


def test_argument_counts_settle_a_shape_only_when_needed():
    as_object = Words(("research/VERB", Relation.OBJECT, "note/NOUN"))
    assert Reader(as_object).pair("research note", "study report")[1].verb == "study/VERB"
    as_subject = Words(("note/VERB", Relation.SUBJECT, "research/NOUN"))
    assert Reader(as_subject).pair("research note", "study report")[1].verb == "report/VERB"
    plain = Words()
    Reader(plain).pair("sign contract", "write document")
    assert plain.asked == 0


def test_one_text_has_one_reading_on_both_sides():
    words, text = (
        Words(("contract/VERB", Relation.SUBJECT, "note/NOUN")),
        "gold note or note contract",
    )
    premise, hypothesis = Reader(words).pair(text, text.upper())
    assert premise == hypothesis


def test_a_shape_outranks_counts_and_tags_outrank_a_shape():
    assert spell(read("sign contract", "sv")) == "sign/NOUN contract/VERB"
    assert spell(read("sign/VERB contract", "sv")) == "sign/VERB contract/NOUN"
    assert read("run", "noun") == Word("run/NOUN")
    with pytest.raises(Unscorable, match="unknown word: write/NOUN"):
        read("write note", "sv")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("dogs do not run", "negated phrase: not"),
        ("dogs don’t run", "negated phrase: don't"),
        ("no dog runs", "negated"),
        ("dog/NOUN never/ADV run/VERB", "negated"),
        ("all dogs run", "quantified phrase: all"),
        ("3 dogs run", "quantified"),
        ("1,000 dogs run", "quantified"),
        ("thirty dogs run", "quantified"),
        ("half the dogs run", "quantified"),
        ("the biggest dog", "superlative: biggest"),
        ("dogs almost ran", "negated"),
        ("the man's dog runs", "possessive noun"),
        ("dogs might run", "modal verb: might"),
        ("dogs run to the cat", "cannot be read"),
        ("dogs run from cats", "preposition"),
        ("dogs eat very big bones", "cannot be read"),
        ("the dog has a bone", "cannot be read"),
        ("the dog is an animal", "cannot be read"),
        ("the man was written a note", "cannot be read"),
        ("wug runs", "unknown word: wug"),
        ("cat/VERB", "unknown word: cat/VERB"),
        ("dog and", "each side"),
        (" . ", "empty"),
        ("dog " * 100_000, "over 40 words"),
    ],
    ids=lambda value: value[:30],
)
def test_unscorable(text, reason):
    with pytest.raises(Unscorable, match=reason):
        read(text)


@pytest.mark.parametrize("other", ["person", "a big man", "dog food", "police officer"])
def test_a_compound_is_not_read_as_a_clause(other):
    premise, _ = Reader(Words()).pair("police officer", other)
    assert premise == NounPhrase("officer/NOUN", ("police/NOUN",))


def test_a_clause_on_the_other_side_or_a_shape_outranks_a_compound():
    clause = Clause(None, "police/VERB", noun("officer"))
    assert Reader(Words()).pair("police officer", "write food")[0] == clause
    assert read("police officer", "vo") == clause


def test_a_number_is_a_noun_where_the_shape_says_so():
    assert read("one run", "sv") == Clause(noun("one"), "run/VERB", None)
    with pytest.raises(Unscorable, match="quantified"):
        read("one run")


def test_a_name_is_not_taken_for_the_plural_of_a_slip():
    assert [read_word(Words(), text) for text in ("Paris", "Dogs")] == ["paris/PROPN", "dog/NOUN"]


def test_different_owners_are_not_dropped():
    for premise in "his dog", "the dog":
        with pytest.raises(Unscorable, match="possessives"):
            Reader(Words()).pair(premise, "her dog")
    assert Reader(Words()).pair("her dog", "the dog") == Reader(Words()).pair("dog", "dog")


def test_read_word():
    assert [read_word(Words(), text) for text in ("Dogs", "run", "run/NOUN")] == [
        "dog/NOUN",
        "run/VERB",
        "run/NOUN",
    ]
    with pytest.raises(Unscorable, match="one word"):
        read_word(Words(), "big dog")


def test_a_dataset_gives_phrases_or_reasons():
    dataset = Dataset("mine", ["run", "wug"], ["chase", "dog"], shapes=["noun", None])
    assert [pair.reading for pair in read_pairs(Words(), dataset.texts())] == [
        (Word("run/NOUN"), Word("chase/NOUN")),
        Reason(Cause.UNKNOWN_WORD, {"word": "wug"}),
    ]


CONTENT = ["research", "note", "study", "sign", "firm", "cat", "big", "quickly", "hit"]
FUNCTION = ["the", "was", "by", "has", "and", "or", "or else", "unless", ","]
texts = st.lists(st.sampled_from(CONTENT * 3 + FUNCTION), min_size=1, max_size=5).map(" ".join)


@settings(max_examples=500)
@given(texts, texts)
def test_a_reversal_reads_the_same_and_no_content_word_is_lost(premise, hypothesis):
    try:
        pair = Reader(Words()).pair(premise, hypothesis)
    except Unscorable:
        with pytest.raises(Unscorable):
            Reader(Words()).pair(hypothesis, premise)
        return
    assert Reader(Words()).pair(hypothesis, premise) == pair[::-1]
    for text, phrase in zip((premise, hypothesis), pair, strict=True):
        assert {word.split("/")[0] for word in phrase.words} == set(text.split()) & set(CONTENT)


@pytest.mark.parametrize(
    "text", ["firm note " * 20, " and ".join(["note study sign note firm"] * 6)]
)
def test_the_most_ambiguous_phrases_are_quick(text):
    start = time.process_time()
    with suppress(Unscorable):
        read(text)
    assert time.process_time() - start < 1


def test_no_heavy_imports():
    heavy = "{'numba', 'pandas', 'scipy', 'pyspark'}"
    code = f"import sys, ccds_spark.syntax.phrases.reader; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
