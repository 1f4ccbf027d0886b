"""Parse a random sample of a corpus's short sentences with spaCy, and print it as CoNLL-U."""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import spacy

# Plain prose of 3 to 28 words, from one full stop to the next.
_SENTENCE = re.compile(
    r"(?:^|(?<=[a-z]{3}[.?] ))[A-Z](?:[\w,'-]* ){2,27}[a-z]{2,}[.?](?= |$)", re.M
)


def sentences(files: list[Path], source: str) -> Iterator[str]:
    for file in files:
        for line in pa.input_stream(file).read().splitlines():
            if line.startswith(f'{{"id": "{source}'.encode()):
                yield from _SENTENCE.findall(json.loads(line)["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="JSON Lines files: `id`, then `text`")
    parser.add_argument("--sources", nargs="+", default=["simplewiki", "oanc"], help="id prefixes")
    parser.add_argument("--count", type=int, default=45_000, help="sentences from each source")
    parser.add_argument("--spacy", default="en_core_web_sm", help="a pipeline's name or folder")
    options = parser.parse_args()

    generator = random.Random(0)
    chosen = []
    for source in options.sources:
        distinct = list(dict.fromkeys(sentences(sorted(options.corpus), source)))
        chosen += generator.sample(distinct, min(options.count, len(distinct)))
    nlp = spacy.load(options.spacy, exclude=["ner", "lemmatizer"])
    for doc in nlp.pipe(chosen, batch_size=128):
        if len(list(doc.sents)) == 1:
            for token in doc:
                head = 0 if token.head == token else token.head.i + 1
                fields = (token.i + 1, token.text, "_", token.pos_, token.tag_, "_", head)
                print(*fields, token.dep_, "_", "_", sep="\t")
            print()


if __name__ == "__main__":
    main()
