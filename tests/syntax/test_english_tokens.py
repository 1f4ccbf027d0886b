import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccds_spark.syntax.english import tokens
from ccds_spark.syntax.english.spelling import normalise
from ccds_spark.syntax.english.tokens import tokenise
from ccds_spark.syntax.sentences import MAX_SENTENCE_TOKENS


def split(text):
    """Tokens with spaces between them, and sentences with bars."""
    forms, offsets, _ = tokenise([text])
    sentences = pa.ListArray.from_arrays(offsets, forms).to_pylist()
    return " | ".join(" ".join(sentence) for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, can't and won't", "I do n't , ca n't and wo n't"),
        ("She'll say we've gone; I cannot", "She 'll say we 've gone ; I can not"),
        ("shouldn't've DON'T DOG'S", "should n't 've DO N'T DOG 'S"),
        ("O'Brien's dogs' bowls", "O'Brien 's dogs ' bowls"),
        ("a well-known non-toxic e-mail", "a well - known non-toxic e-mail"),
        ("wait—no – stop--now", "wait — no – stop -- now"),
        ("$1,000.50 (10%) at 10:30, 3.", "$ 1,000.50 ( 10 % ) at 10:30 , 3 ."),
        ("see http://example.org/a?b=c, AT&T", "see http://example.org/a?b=c , AT&T"),
        ("(ann.lee@example.org)", "( ann.lee@example.org )"),
        ("crème brûlée, 東京", "crème brûlée , 東京"),
    ],
)
def test_tokens(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It ran. It hid! Why? Fear.", "It ran . | It hid ! | Why ? | Fear ."),
        ("it ran. it hid.", "it ran . | it hid ."),
        ("Dr. J. R. Lee met Mrs. Day.", "Dr. J. R. Lee met Mrs. Day ."),
        ("The U.S. Army, e.g. in Jan. 1990", "The U.S. Army , e.g. in Jan. 1990"),
        ("It is in the U.S. The rest is not.", "It is in the U.S. | The rest is not ."),
        ("Try No. 5. She said no. We left.", "Try No . 5 . | She said no . | We left ."),
        ('"Why?" she asked. "Go." He went.', '" Why ? " she asked . | " Go . " | He went .'),
        ("Well... maybe", "Well ... maybe"),
        ("a title\r\n\r\n  a line\n", "a title | a line"),
    ],
)
def test_sentences(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    "variant",
    [
        "“The café isn’t fine.” It’s well‑known…",
        unicodedata.normalize("NFD", "\"The café isn't fine.\" It's well-known..."),
        "\"The\xa0café\u2009isn't\tfine.\"\xa0It's\u200bwell-known...",
        "\ufeff\"The ca\xadfé \u200d isn't ﬁne.\" \u200b It's well-known...\x00",
    ],
)
def test_typography_does_not_matter(variant):
    assert split(variant) == "\" The café is n't fine . \" | It 's well - known ..."


PIECES = ["Dr", "a", "I", "can", "not", "non", "x", "10", "etc", "com", "'s", *"(\"-,.;:)'"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), min_size=40)
)
def test_the_shortcut_for_simple_chunks_agrees_with_the_full_pattern(chunks):
    expected = [token for chunk in chunks for token in tokens._TOKEN.findall(chunk)]
    assert tokenise([" ".join(chunks)]).forms.to_pylist() == expected


@given(st.text())
def test_only_white_space_is_lost(text):
    visible = "".join(normalise(chunk) for chunk in text.replace("\u200b", " ").split())
    assert "".join(tokenise([text]).forms.to_pylist()) == visible


def test_texts_without_words_keep_their_numbers():
    assert tokenise(["", "One. Two.", " \n", "\u200d", "\ud800"]).documents.tolist() == [1, 1, 4]


def test_endless_sentences_are_cut():
    lengths = np.diff(tokenise(["word " * (2 * MAX_SENTENCE_TOKENS + 7)]).offsets)
    assert lengths.tolist() == [MAX_SENTENCE_TOKENS, MAX_SENTENCE_TOKENS, 7]


@pytest.mark.parametrize("unit", ["a", "a.", "a-", "a'", "a@", "1,", "www.", ".", "é", '."'])
def test_a_huge_chunk_does_not_hang(unit):
    text = unit * 50_000
    assert "".join(tokenise([text]).forms.to_pylist()) == text
