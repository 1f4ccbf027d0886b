"""Label a random sample of a corpus's paragraphs with spaCy, and print it as CoNLL-U.

The fast annotator learns its vocabulary from these model-labelled sentences.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import spacy


def sample(files: list[Path], share: float) -> Iterator[str]:
    """A share of the paragraphs of JSON Lines files."""
    generator = random.Random(0)
    for file in files:
        for line in pa.input_stream(file).read().splitlines():
            for paragraph in json.loads(line)["text"].split("\n"):
                if generator.random() < share:
                    yield " ".join(paragraph.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="JSON Lines files with a `text` field")
    parser.add_argument("--share", type=float, default=0.03, help="of the paragraphs")
    options = parser.parse_args()

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for doc in nlp.pipe(sample(sorted(options.corpus), options.share), batch_size=64):
        for sentence in doc.sents:
            for number, token in enumerate(sentence, 1):
                head = 0 if token.head == token else token.head.i - sentence.start + 1
                fields = (number, token.text, token.lemma_, token.pos_, token.tag_, "_", head)
                print(*fields, token.dep_, "_", "_", sep="\t")
            print()


if __name__ == "__main__":
    main()
