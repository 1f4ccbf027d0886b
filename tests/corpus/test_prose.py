"""Hard-wrapped lines are joined, and no others."""

import random
import textwrap

import pytest

from tests.corpus.samples import lines, small_blocks, write

VOCABULARY = ["the", "a", "of", "dog", "river", "London", "walked", "slowly", "extraordinary", "I"]


def sentences(count, shortest=4, longest=30, seed=0):
    generator = random.Random(seed)
    return [
        " ".join(generator.choices(VOCABULARY, k=generator.randint(shortest, longest)))
        for _ in range(count)
    ]


def punctuated(plain):
    return [sentence[0].upper() + sentence[1:] + "." for sentence in plain]


PARAGRAPHS = [" ".join(punctuated(sentences(1 + seed % 7, seed=seed))) for seed in range(200)]


@pytest.mark.parametrize("width", [40, 72, 120])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n"])
def test_wrapped_paragraphs_are_joined(tmp_path, width, ending):
    wrapped = "CHAPTER I\n" + "\n\n".join(textwrap.fill(text, width) for text in PARAGRAPHS)
    path = write(tmp_path / "book.txt", "\ufeff" + wrapped.replace("\n", ending))
    assert lines(path) == ["CHAPTER I", *PARAGRAPHS]
    with small_blocks(5000):
        assert lines(path) == ["CHAPTER I", *PARAGRAPHS]


@pytest.mark.parametrize(
    "given",
    [
        PARAGRAPHS,
        punctuated(sentences(300)),
        punctuated(sentences(300, 10, 10)),
        [sentence.lower() for sentence in sentences(300)],
        [sentence.lower() for sentence in sentences(300, 10, 10)],
        [sentence.lower() + " ." for sentence in sentences(300, 10, 12)],
        [s.lower() + "." * (i % 2) for i, s in enumerate(sentences(300, 2, 25))],
        [s[0].upper() + s[1:] + "." * (i % 3 == 0) for i, s in enumerate(sentences(300, 10, 12))],
    ],
    ids=range(8),
)
def test_other_lines_are_left_alone(tmp_path, given):
    assert lines(write(tmp_path / "a.txt", "\n".join(given))) == given


def test_the_setting_overrides_the_guess(tmp_path):
    wrapped = textwrap.wrap(PARAGRAPHS[6], 60)
    assert lines(write(tmp_path / "a.txt", "\n".join(wrapped)), line_breaks="keep") == wrapped
    path = write(tmp_path / "b.txt", "one two\nthree\n \nfour")
    assert lines(path, line_breaks="join") == ["one two three", "four"]


def test_a_long_line_is_cut_between_sentences_or_else_words(tmp_path):
    with small_blocks(3000):
        parts = lines(write(tmp_path / "a.txt", " ".join(PARAGRAPHS)))
        assert all(part.endswith(".") and len(part) < 6000 for part in parts)
        assert " ".join(parts) == " ".join(PARAGRAPHS)
        bare = " ".join(sentences(500))
        assert " ".join(lines(write(tmp_path / "b.txt", bare))) == bare
