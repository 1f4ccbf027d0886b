"""Make a large synthetic corpus from a real one, to test scale.

    python scripts/make_synthetic.py FILE.jsonl.zst... --copies 10 --out DIR

The first copy is the real text. In each of the others, one word in ten is swapped for another of
like frequency, so that there are new pairs and triples, and a third of the rare words are respelt,
so that the vocabulary grows. The result is not English, and says nothing about meaning.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

SWAPPED = 0.1
RESPELT = 1 / 3
RARE_RANK = 20_000
KEPT_RANKS = 100  # The commonest words carry the grammar, and stay where they are.


def vary(source: tuple[int, Path], copies: int, seed: int, out: Path) -> None:
    number, path = source
    options = pyarrow.json.ReadOptions(block_size=1 << 26)
    texts = pyarrow.json.read_json(path, options)["text"].combine_chunks()
    split = pc.split_pattern(texts, " ")
    encoded = split.values.dictionary_encode()
    order = np.argsort(-np.bincount(encoded.indices), kind="stable")
    words, ranks = encoded.dictionary.take(order), np.argsort(order)[encoded.indices]
    plain = pc.ascii_is_alpha(words).to_numpy(zero_copy_only=False)
    for copy in range(copies):
        spellings, chosen = words, ranks
        if copy:
            random = np.random.default_rng([seed, number, copy])
            near = (
                (ranks * random.uniform(0.8, 1.25, len(ranks))).astype(int).clip(max=len(words) - 1)
            )
            swapped = (random.random(len(ranks)) < SWAPPED) & plain[ranks] & plain[near]
            chosen = np.where(swapped & (ranks >= KEPT_RANKS), near, ranks)
            rare = plain & (np.arange(len(words)) >= RARE_RANK)
            # The new letters go after the first, which keeps a word's capital and its ending.
            letters = "".join("aeioubcdfg"[int(digit)] for digit in f"{copy:02}")
            respelt = pc.utf8_replace_slice(words, 1, 1, letters)
            spellings = pc.if_else(rare & (random.random(len(words)) < RESPELT), respelt, words)
        varied = pc.binary_join(
            pa.ListArray.from_arrays(split.offsets, spellings.take(chosen)), " "
        )
        with pa.output_stream(out / f"synthetic-{copy:03}-{number:04}.jsonl.zst") as stream:
            for text in varied.to_pylist():
                stream.write(json.dumps({"text": text}, ensure_ascii=False).encode() + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines; each is held in memory")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    work = partial(vary, copies=options.copies, seed=options.seed, out=options.out)
    with ProcessPoolExecutor() as pool:
        list(pool.map(work, enumerate(options.files)))


if __name__ == "__main__":
    main()
