"""Annotation by any spaCy pipeline. spaCy is optional, and is imported only on loading one."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.dependencies import arcs_from_dependencies
from ccds_spark.syntax.english.spelling import normalise
from ccds_spark.syntax.joining import join_spaced
from ccds_spark.syntax.sentences import MAX_SENTENCE_TOKENS, Sentences
from ccds_spark.syntax.words import TAGS

_REVISION = 1
"""Raise this when a change to this file changes its results."""

_ATTRIBUTES = ("ORTH", "SPACY", "LEMMA", "POS", "DEP", "HEAD", "SENT_START")
# A parser's memory grows with its input, so a long line goes in pieces: at a full stop where there
# is one, or else at a space.
_PIECE = re.compile(r"(?=\S)(?:.{1,10000}$|.{5000,10000}[.!?](?= )|.{1,10000}(?= )|.{10000})")


def pipeline_name(name: str) -> str:
    """The part of `spacy:PIPELINE` after the colon."""
    family, _, pipeline = name.partition(":")
    if family != "spacy" or not pipeline:
        raise CcdsError(
            f"unknown annotator {name!r}: use 'fast', or 'spacy:' and a pipeline's name or folder,"
            " as in 'spacy:en_core_web_sm'"
        )
    return pipeline


def version(pipeline: str) -> str:
    """The versions of spaCy and of an installed pipeline; for a folder, a digest of its files."""
    try:
        prefix = f"spacy-{_REVISION}-{metadata.version('spacy')}"
    except metadata.PackageNotFoundError:
        raise CcdsError("spaCy is not installed: run `pip install spacy`") from None
    try:
        return f"{prefix}-{pipeline}-{metadata.version(pipeline)}"
    except metadata.PackageNotFoundError:
        folder = Path(pipeline)
    if not (folder / "config.cfg").is_file():
        raise CcdsError(
            f"the spaCy pipeline {pipeline!r} is not installed, nor a folder with a config.cfg:"
            f" install it with `python -m spacy download {pipeline}`"
        )
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{prefix}-{digest.hexdigest()[:12]}"


class SpacyAnnotator:
    def __init__(self, pipeline: str) -> None:
        version(pipeline)  # Says what to install.
        import spacy

        try:
            self.nlp = spacy.load(pipeline, exclude=["ner"])
        except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise CcdsError(f"cannot load the spaCy pipeline {pipeline!r}: {cause}") from error
        if not {"parser", "senter", "sentencizer"} & set(self.nlp.pipe_names):
            self.nlp.add_pipe("sentencizer")

    def __call__(self, texts: Sequence[str]) -> Sentences:
        tables: list[Any] = [np.empty((0, len(_ATTRIBUTES)), np.uint64)]
        owners = []
        for number, text in enumerate(texts):
            # One text at a time: rounding in a neural model can depend on the batch.
            for doc in self.nlp.pipe(pieces(text), batch_size=32):
                table = doc.to_array(list(_ATTRIBUTES))
                table[0, -1] = 1
                tables.append(table)
                owners.append(number)
        forms, spaces, lemmas, tags, labels, heads, starts = np.concatenate(tables).T

        lemmas[lemmas == 0] = forms[lemmas == 0]  # A pipeline may have no lemmatiser.
        vocabulary, tokens = self._words(lemmas, tags)
        offsets = _offsets(starts == 1)
        text_of_token = np.repeat(np.array(owners, np.int32), [len(table) for table in tables[1:]])
        # spaCy gives the distance to the head, which is 0 for a root.
        heads = np.where(heads == 0, -1, np.arange(len(heads)) + heads.view(np.int64))
        arcs = arcs_from_dependencies(vocabulary, tokens, offsets, heads, self._strings(labels))
        written = join_spaced(self._strings(forms), spaces == 1, offsets)
        return Sentences(vocabulary, tokens, offsets, text_of_token[offsets[:-1]], arcs, written)

    def _words(self, lemmas: Ints, tags: Ints) -> tuple[pa.StringArray, Ints]:
        pairs, inverse = np.unique(np.column_stack([lemmas, tags]), axis=0, return_inverse=True)
        strings = self.nlp.vocab.strings
        spelled = [_word(strings[lemma], strings[tag]) for lemma, tag in pairs.tolist()]
        words = pa.array(spelled, pa.string()).dictionary_encode()
        return words.dictionary, words.indices.to_numpy()[inverse.ravel()]

    def _strings(self, hashes: Ints) -> pa.DictionaryArray:
        distinct, inverse = np.unique(hashes, return_inverse=True)
        strings = [self.nlp.vocab.strings[key] for key in distinct.tolist()]
        return pa.DictionaryArray.from_arrays(inverse, pa.array(strings, pa.string()))


def pieces(text: str) -> Iterator[str]:
    """The lines of a text, with single spaces: spaCy makes a token of any other white space."""
    text = normalise(text.replace("\u200b", " ").encode(errors="replace").decode())
    for line in text.split("\n"):
        yield from _PIECE.findall(" ".join(line.split()))


def _word(lemma: str, tag: str) -> str:
    return f"{'_'.join(lemma.lower().split())}/{tag if tag in TAGS else 'X'}"


def _offsets(is_start: Bools) -> Ints:
    """Sentence offsets, with long sentences cut."""
    starts = np.flatnonzero(is_start)
    place = np.arange(len(is_start)) - starts[np.cumsum(is_start) - 1]
    return np.append(np.flatnonzero(place % MAX_SENTENCE_TOKENS == 0), len(is_start))
