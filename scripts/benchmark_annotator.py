"""Print the fast annotator's accuracy and speed, beside spaCy's where that is installed.

Set OMP_NUM_THREADS=1, so that spaCy too uses one core.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from annotator.accuracy import arc_f1, word_accuracy
from annotator.treebank import Treebank

from ccds_spark.corpus.annotators import load_annotator
from ccds_spark.corpus.batches import BATCH_CHARACTERS
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.english.annotator import annotate_tokens
from ccds_spark.syntax.english.arguments import ArcFinder
from ccds_spark.syntax.english.features import load_weights
from ccds_spark.syntax.sentences import Arcs
from ccds_spark.syntax.spacy_annotator import SpacyAnnotator

SPACY_CHARACTERS = 600_000  # spaCy is timed on the start of the corpus only

Figures = dict[str, float]


def accuracy(gold: Treebank, words: pa.StringArray, direct: Arcs, every: Arcs) -> Figures:
    """`direct` arcs are those of a basic tree; `every` adds the shared and relative ones."""
    figures = word_accuracy(gold, words)
    basic = gold.basic_arcs()
    for title, truth, found in (
        ("all arcs against the basic tree", basic, every),
        ("direct arcs against the basic tree", basic, direct),
        ("all arcs against all gold arcs", gold.arcs(), every),
    ):
        for relation, score in arc_f1(gold, truth, words, found).items():
            figures[f"{relation} F1, {title}"] = score
    return figures


def fast_accuracy(gold: Treebank) -> Figures:
    text = gold.tokens()
    found = annotate_tokens(text)
    find_direct = ArcFinder(load_weights("links")["weights"], share=False)
    direct = find_direct(text.forms, found.vocabulary, found.tokens, found.offsets)
    return accuracy(gold, found.vocabulary.take(found.tokens), direct, found.arcs)


def spacy_accuracy(gold: Treebank, spacy: SpacyAnnotator) -> Figures:
    from spacy.tokens import Doc

    forms, offsets, _ = gold.tokens()
    sentences = pa.ListArray.from_arrays(offsets, forms).to_pylist()
    docs = spacy.nlp.pipe(Doc(spacy.nlp.vocab, words=words) for words in sentences)
    rows = [
        {
            "lemma": token.lemma_.lower(),
            "tag": token.pos_,
            "label": token.dep_,
            "number": token.i + 1,
            "head": 0 if token.head == token else token.head.i + 1,
        }
        for doc in docs
        for token in doc
    ]
    parsed = Treebank(pa.Table.from_pylist(rows))
    words = pa.array([f"{row['lemma']}/{row['tag']}" for row in rows])
    return accuracy(gold, words, parsed.basic_arcs(), parsed.arcs())


def batches(corpus: Sequence[Path], characters: int) -> Iterator[list[str]]:
    batch, size = [], 0
    for path in corpus:
        for line in pa.input_stream(path).read().splitlines():
            batch.append(json.loads(line)["text"])
            size += len(batch[-1])
            if size >= characters:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def speed(name: str, texts: Iterator[list[str]]) -> Figures:
    """Words are counted by white space. Loading and compiling are not timed."""
    annotate = load_annotator(name)
    annotate(["The old dog chased a cat."])
    words, elapsed, processor = 0, 0.0, 0.0
    for batch in texts:
        words += sum(len(text.split()) for text in batch)
        started, used = time.perf_counter(), time.process_time()
        annotate(batch)
        elapsed += time.perf_counter() - started
        processor += time.process_time() - used
    return {
        "words timed": words,
        "words a second": words / elapsed,
        "words a second of processor time": words / processor,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--treebank", type=Path, help="CoNLL-U, for accuracy")
    parser.add_argument("--corpus", type=Path, nargs="+", help="JSON Lines, for speed")
    parser.add_argument("--spacy", default="en_core_web_sm", help="a pipeline's name or folder")
    options = parser.parse_args()
    if not options.treebank and not options.corpus:
        parser.error("give --treebank, --corpus or both")

    gold = Treebank.read(options.treebank) if options.treebank else None
    columns = {"fast": fast_accuracy(gold) if gold else {}}
    if options.corpus:
        columns["fast"] |= speed("fast", batches(options.corpus, BATCH_CHARACTERS))
    try:
        columns["spaCy"] = spacy_accuracy(gold, SpacyAnnotator(options.spacy)) if gold else {}
        if options.corpus:
            sample = next(batches(options.corpus, SPACY_CHARACTERS))
            columns["spaCy"] |= speed(f"spacy:{options.spacy}", iter([sample]))
    except CcdsError as error:
        columns.pop("spaCy", None)
        print(f"No comparison: {error}")

    print(" " * 50, *(f"{name:>12}" for name in columns))
    for title in columns["fast"]:
        values = (column[title] for column in columns.values())
        print(f"{title:50}", *(f"{v:12,.0f}" if v > 1 else f"{v:12.3f}" for v in values))


if __name__ == "__main__":
    main()
