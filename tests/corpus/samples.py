"""Write one text in every format, and read corpora back as plain lists."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
from itertools import pairwise
from typing import NamedTuple
from unittest import mock
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa

from ccds_spark.corpus import annotators, blocks
from ccds_spark.corpus.batches import read as read_batches
from ccds_spark.corpus.finding import find_sources
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece
from ccds_spark.syntax.sentences import Arcs, Sentences
from ccds_spark.syntax.words import Relation

COMPRESSORS = {
    "gz": lambda data: gzip.compress(data, mtime=0),
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


class Token(NamedTuple):
    form: str
    lemma: str
    ud: str
    penn: str
    treetagger: str
    claws: str
    head: str
    relation: str


def _sentence(rows):
    return [Token(*row.split()) for row in rows.strip().splitlines()]


SENTENCES = [
    _sentence("""
        The the DET DT DT AT0 3 det
        old old ADJ JJ JJ AJ0 3 amod
        dogs dog NOUN NNS NNS NN2 6 nsubj
        have have AUX VBP VHP VHB 6 aux
        not not PART RB RB XX0 6 advmod
        chased chase VERB VBN VVN VVN-AJ0 0 root
        cats cat NOUN NNS NNS NN2-VVZ 6 obj
        . . PUNCT . SENT PUN 6 punct"""),
    _sentence("""
        Zoë Zoë PROPN NNP NP NP0 2 nsubj
        has have VERB VBZ VHZ VHZ 0 root
        3 3 NUM CD CD CRD 4 nummod
        cafés café NOUN NNS NNS NN2 2 obj
        in in ADP IN IN PRP 6 case
        R&D R&D NOUN NN NN NN1 2 obl
        ! ! PUNCT . SENT PUN 2 punct"""),
    _sentence("""
        It it PRON PRP PP PNP 4 nsubj
        is be AUX VBZ VBZ VBZ 4 cop
        really really ADV RB RB AV0 4 advmod
        null null ADJ JJ JJ AJ0 0 root
        . . PUNCT . SENT PUN 4 punct"""),
]


def documents(seed, count=4):
    generator = random.Random(seed)
    return {f"d{i}": generator.choices(SENTENCES, k=generator.randint(1, 6)) for i in range(count)}


def expected(docs):
    return [
        (name, " ".join(f"{token.lemma.lower()}/{token.ud}" for token in sentence))
        for name, sentences in docs.items()
        for sentence in sentences
    ]


def conll(docs, tags=lambda token: (token.ud, token.penn)):
    lines = []
    for name, sentences in docs.items():
        lines.append(f"# newdoc id = {name}")
        for sentence in sentences:
            for i, t in enumerate(sentence, 1):
                cells = [str(i), t.form, t.lemma, *tags(t), "_", t.head, t.relation, "_", "_"]
                lines.append("\t".join(cells))
            lines.append("")
    return "\n".join(lines) + "\n"


def vertical(docs, cells=lambda t: (t.form, "@card@" if t.ud == "NUM" else t.lemma, t.treetagger)):
    lines = []
    for name, sentences in docs.items():
        lines.append(f'<text id="{name}">')
        for sentence in sentences:
            lines += ["<s>", *("\t".join(cells(token)) for token in sentence), "</s>"]
        lines.append("</text>")
    return "\n".join(lines) + "\n"


def bnc(docs):
    def element(t):
        if t.ud == "PUNCT":
            return f'<c c5="PUN">{t.form}</c>'
        return f'<w c5="{t.claws}" hw="{escape(t.lemma.lower())}" pos="UNC">{escape(t.form)} </w>'

    body = "\n".join(
        f'<s n="1">{"".join(map(element, sentence))}</s>'
        for sentences in docs.values()
        for sentence in sentences
    )
    header = "<teiHeader><title>Not corpus text</title></teiHeader>"
    return f'<bncDoc xml:id="{next(iter(docs))}">{header}<wtext><p>\n{body}</p></wtext></bncDoc>\n'


def _prose(sentences):
    return "\n".join(" ".join(token.form for token in sentence) for sentence in sentences)


def text(docs):
    return "\n\n".join(map(_prose, docs.values())) + "\n"


def jsonl(docs):
    return "".join(json.dumps({"id": k, "text": _prose(v)}) + "\n" for k, v in docs.items())


def wiki(docs):
    return "".join(
        f'<doc id="{name}" url="u" title="A title">\nA title\n\n{escape(_prose(v))}\n\n</doc>\n'
        for name, v in docs.items()
    )


def delimited(docs, dialect="excel"):
    rows = [("id", "text"), *((name, _prose(sentences)) for name, sentences in docs.items())]
    csv.writer(out := io.StringIO(), dialect, lineterminator="\n").writerows(rows)
    return out.getvalue()


WRITERS = {f.__name__: f for f in (text, jsonl, wiki, conll, vertical, bnc)}
WRITERS |= {"csv": delimited, "tsv": lambda docs: delimited(docs, "excel-tab")}


def split_at_spaces(texts):
    """An annotator that shows exactly what it was given."""
    found = [(i, line.split()) for i, text in enumerate(texts) for line in text.split("\n")]
    found = [(i, words) for i, words in found if words]
    tokens = pa.array([word for _, words in found for word in words], pa.string())
    tokens = tokens.dictionary_encode()
    offsets = np.cumsum([0] + [len(words) for _, words in found])
    owners, none = np.array([i for i, _ in found], int), np.array([], int)
    written = pa.array([" ".join(words) for _, words in found], pa.string())
    return Sentences(
        tokens.dictionary, np.array(tokens.indices), offsets, owners, Arcs(*[none] * 3), written
    )


def small_blocks(characters=200):
    return mock.patch.object(blocks, "BLOCK_CHARACTERS", characters)


def batches(location, skipped=None, shares=1, notes=None, **keys):
    notes = notes or blocks.Notes([] if skipped is None else skipped)
    settings = IngestSettings(skip_bad_records=skipped is not None, **keys)
    with mock.patch("ccds_spark.corpus.finding._let_the_clock_tick"):  # The waits would add up.
        sources = find_sources(location, settings)
    with mock.patch.object(annotators, "load_annotator", lambda _: split_at_spaces):
        return [
            batch
            for share in range(shares)
            for batch in read_batches(
                [Piece(source, share, shares) for source in sources], settings, notes
            )
        ]


def load(location, **keys):
    """Each sentence as (document id, words)."""
    found = []
    for batch in batches(location, **keys):
        sentences = batch.sentences
        words = sentences.vocabulary.take(sentences.tokens).to_pylist()
        assert len(set(sentences.vocabulary.to_pylist())) == len(sentences.vocabulary)
        for document, (a, b) in zip(sentences.documents, pairwise(sentences.offsets), strict=True):
            assert a < b
            found.append((batch.ids[document], " ".join(words[a:b])))
    return found


def lines(location, **keys):
    return [words for _, words in load(location, **keys)]


def arcs(location, **keys):
    """Each arc as "predicate relation noun"."""
    found = []
    for batch in batches(location, **keys):
        words = batch.sentences.vocabulary.take(batch.sentences.tokens).to_pylist()
        lemmas = [word.rpartition("/")[0] for word in words]
        found += [
            f"{lemmas[predicate]} {Relation(relation).name.lower()} {lemmas[noun]}"
            for predicate, noun, relation in zip(*batch.sentences.arcs, strict=True)
        ]
    return found


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
