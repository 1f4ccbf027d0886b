"""The start of a corpus, and the same text as each corpus format would hold it."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from benchmarks.bench import sources
from ccds_spark.corpus import streams
from ccds_spark.corpus.blocks import BadRecords, Notes
from ccds_spark.corpus.formats import FORMATS, Prose
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.english.annotator import annotate_tokens
from ccds_spark.syntax.english.tokens import tokenise
from ccds_spark.syntax.words import Relation

_BNC_SENTENCES = 1200  # in a file, which then has about as many words as the BNC's mean
_BNC_HEADER = "<teiHeader><fileDesc><titleStmt><title>A</title></titleStmt></fileDesc></teiHeader>"
CLAWS5_OF = {
    "ADJ": "AJ0", "ADP": "PRP", "ADV": "AV0", "AUX": "VM0", "CCONJ": "CJC", "DET": "AT0",
    "INTJ": "ITJ", "NOUN": "NN1", "NUM": "CRD", "PART": "TO0", "PRON": "PNP", "PROPN": "NP0",
    "PUNCT": "PUN", "SCONJ": "CJS", "SYM": "ZZ0", "VERB": "VVB", "X": "UNC",
}  # fmt: skip


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    head: int  # from 1 in its sentence; 0 for the root
    label: str


def take(corpus: Sequence[str], words: int) -> tuple[list[str], int]:
    """The first texts of a corpus that have so many words between them, and how many they have."""
    texts, found = [], 0
    for text in _texts(corpus):
        texts.append(text.replace("<", "("))  # Some formats would refuse or remove a quoted tag.
        if (found := found + len(text.split())) >= words:
            break
    return texts, found


def _texts(corpus: Sequence[str]) -> Iterator[str]:
    settings = IngestSettings()
    for source in sources(corpus):
        path, kind = source.path, FORMATS.get(source.format)
        if not isinstance(kind, Prose):
            raise CcdsError(f"{path}: this benchmark needs running text, outside a zip")
        with streams.open_file(path) as stream:
            for block in kind.blocks(streams.decompress(stream, path), path, settings):
                yield from (
                    t.text for t in kind.texts(block, settings, BadRecords(settings, Notes()))
                )


def annotated(texts: Sequence[str]) -> Iterator[list[Token]]:
    """The annotator's sentences. Its arcs stand in for trees: other tokens hang on the first."""
    for first in range(0, len(texts), 100):
        tokens = tokenise(texts[first : first + 100])
        found = annotate_tokens(tokens)
        starts = np.repeat(found.offsets[:-1], np.diff(found.offsets))
        heads, labels = np.ones(len(starts), int), np.full(len(starts), "dep", object)
        predicates, nouns, relations = found.arcs
        modifies = relations == Relation.MODIFIED
        dependents = np.where(modifies, predicates, nouns)
        heads[dependents] = np.where(modifies, nouns, predicates) - starts[dependents] + 1
        labels[dependents] = np.array(["nsubj", "obj", "amod"])[relations]
        heads[starts], labels[starts] = 0, "root"
        words = np.array([word.rsplit("/", 1) for word in found.vocabulary.to_pylist()], object)
        forms = tokens.forms.dictionary_decode().to_pylist()
        rows = list(map(Token, forms, *words[found.tokens].T, heads.tolist(), labels))
        yield from (rows[start:end] for start, end in pairwise(found.offsets))


def jsonl(texts: Sequence[str]) -> Iterator[str]:
    for number, text in enumerate(texts):
        yield json.dumps({"id": number, "text": text}, ensure_ascii=False) + "\n"


def wiki(texts: Sequence[str]) -> Iterator[str]:
    for number, text in enumerate(texts):
        yield f'<doc id="{number}" url="u" title="Title">\nTitle\n\n{escape(text)}\n\n</doc>\n'


def conll(texts: Sequence[str]) -> Iterator[str]:
    for number, sentence in enumerate(annotated(texts)):
        lines = (
            f"{i}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
            for i, (form, lemma, tag, head, label) in enumerate(sentence, 1)
        )
        yield f"# sent_id = {number}\n{''.join(lines)}\n"


def vertical(texts: Sequence[str]) -> Iterator[str]:
    yield '<text id="sample">\n'
    for sentence in annotated(texts):
        lines = (f"{token.form}\t{token.lemma}\t{token.tag}\n" for token in sentence)
        yield f"<s>\n{''.join(lines)}</s>\n"
    yield "</text>\n"


def write_bnc(folder: Path, texts: Sequence[str]) -> None:
    """Files with the markup of the BNC, which may not be redistributed itself."""
    folder.mkdir()
    sentences = [_bnc_sentence(number, tokens) for number, tokens in enumerate(annotated(texts))]
    for first in range(0, len(sentences), _BNC_SENTENCES):
        body = "".join(sentences[first : first + _BNC_SENTENCES])
        text = f'<wtext type="OTHERPUB"><p>{body}</p></wtext>'
        document = f'<bncDoc xml:id="A{first}">{_BNC_HEADER}{text}</bncDoc>\n'
        (folder / f"A{first:07}.xml").write_text(document, "utf-8")


def _bnc_sentence(number: int, tokens: list[Token]) -> str:
    words = [_bnc_word(*token[:3]) for token in tokens]
    if number % 8 == 0:
        words[:2] = [f'<mw c5="AV0">{"".join(words[:2])}</mw>']
    elif number % 25 == 0:  # NLTK's default reader misreads <mw> inside <hi>.
        words[-1] = f'<hi rend="it">{words[-1]}</hi><gap desc="formula"/><pb n="{number}"/>'
    return f'\n<s n="{number}">{"".join(words)}</s>' + ("</p><p>" if number % 4 == 0 else "")


@cache
def _bnc_word(form: str, lemma: str, tag: str) -> str:
    if tag == "PUNCT" and form == lemma:
        return f'<c c5="PUN">{escape(form)}</c>'
    return f'<w c5="{CLAWS5_OF[tag]}" hw={quoteattr(lemma)} pos="{tag}">{escape(form)} </w>'
