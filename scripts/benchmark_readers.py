"""Time the BNC XML reader beside NLTK's, on one core, and check that both read the same.

The BNC may not be redistributed, so this writes files with its markup and a Zipfian vocabulary.
"""

import argparse
import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TypeVar
from unittest import mock

import nltk
import numpy as np
import pyarrow as pa
from nltk.corpus.reader.bnc import BNCCorpusReader

from ccds_spark.corpus.reading import read
from ccds_spark.corpus.sentences import Batch
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import find_sources, plan

T = TypeVar("T")

WORDS_PER_FILE = 24_000  # the BNC's mean
LEMMAS = 300_000
# Fine tag, coarse tag, ending, and the tag that this project gives.
CLOSED = [("AT0", "ART", "", "DET"), ("PRF", "PREP", "", "ADP"), ("PNP", "PRON", "", "PRON")]
OPEN = [
    [("NN1", "SUBST", "", "NOUN"), ("NN2", "SUBST", "s", "NOUN"), ("NN1-VVB", "SUBST", "", "NOUN")],
    [("VVD", "VERB", "ed", "VERB"), ("VVZ", "VERB", "s", "VERB"), ("VVG", "VERB", "ing", "VERB")],
    [("AJ0", "ADJ", "", "ADJ"), ("AJC", "ADJ", "er", "ADJ"), ("AV0", "ADV", "ly", "ADV")],
    [("NP0", "SUBST", "", "PROPN")] * 3,
]
TAGS = {fine: tag for group in [CLOSED, *OPEN] for fine, _, _, tag in group} | {"PUN": "PUNCT"}
HEADER = "<teiHeader><fileDesc><titleStmt><title>A</title></titleStmt></fileDesc></teiHeader>"


def word(rank: int, variant: int, first: bool) -> str:
    lemma = "z" + "".join("aeioubdklmnprstv"[int(digit, 16)] for digit in f"{rank:x}")
    fine, coarse, ending, _ = CLOSED[rank % 3] if rank < 60 else OPEN[rank % 4][variant]
    form = lemma.title() if first or fine == "NP0" else lemma
    return f'<w c5="{fine}" hw="{lemma}" pos="{coarse}">{form}{ending} </w>'


def sentences(random: np.random.Generator, odds: np.ndarray) -> Iterator[str]:
    ranks = np.searchsorted(odds, random.random(WORDS_PER_FILE) * odds[-1]).tolist()
    variants = random.choice(3, WORDS_PER_FILE, p=[0.65, 0.27, 0.08]).tolist()
    cuts = sorted({0, WORDS_PER_FILE, *random.choice(WORDS_PER_FILE, WORDS_PER_FILE // 16)})
    for number, (start, end) in enumerate(pairwise(cuts), 1):
        words = [word(ranks[i], variants[i], i == start) for i in range(start, end)]
        for i in range(9, len(words), 10):
            words[i] += '<c c5="PUN">,</c>'
        if number % 8 == 0:
            words[:2] = [f'<mw c5="AV0">{"".join(words[:2])}</mw>']
        elif number % 25 == 0:  # NLTK's default reader misreads <mw> inside <hi>.
            words[-1] = f'<hi rend="it">{words[-1]}</hi><gap desc="formula"/><pb n="{number}"/>'
        paragraph = "</p><p>" if number % 4 == 0 else ""
        yield f'\n<s n="{number}">{"".join(words)}<c c5="PUN">.</c></s>{paragraph}'


def write_corpus(folder: Path, words: int) -> int:
    random = np.random.default_rng(0)
    odds = np.cumsum((np.arange(LEMMAS) + 2.0) ** -1.1)
    count = max(1, words // WORDS_PER_FILE)
    for index in range(count):
        text = f'<wtext type="OTHERPUB"><p>{"".join(sentences(random, odds))}</p></wtext>'
        document = f'<bncDoc xml:id="A{index}">{HEADER}{text}</bncDoc>\n'
        (folder / f"A{index:04}.xml").write_text(document, "utf-8")
    return count * WORDS_PER_FILE


def read_with_nltk(folder: Path, lazy: bool) -> list[list[tuple[str, str]]]:
    reader = BNCCorpusReader(str(folder), r".*\.xml", lazy=lazy)
    return [list(sentence) for sentence in reader.tagged_sents(stem=True, c5=True)]


def read_with_ccds(folder: Path) -> list[Batch]:
    settings = IngestSettings()
    tasks = plan(find_sources(folder, settings), parallelism=1)
    return [batch for pieces in tasks for batch in read(pieces, settings, [])]


def spell(batches: list[Batch]) -> Iterator[list[str]]:
    for batch in batches:
        words = batch.sentences.vocabulary.take(batch.sentences.tokens).to_pylist()
        yield from (words[start:end] for start, end in pairwise(batch.sentences.offsets))


def timed(run: Callable[[], T], repeats: int) -> tuple[T, float]:
    """The result, and the least CPU time. The collector is off: it slows NLTK most."""
    seconds = []
    for _ in range(repeats):
        gc.collect()
        gc.disable()
        start = time.process_time()
        result = run()
        seconds.append(time.process_time() - start)
        gc.enable()
    return result, min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=960_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    pa.set_cpu_count(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        nltk.data.path.append(name)
        words = write_corpus(folder, options.words)
        size = sum(file.stat().st_size for file in folder.iterdir())
        print(f"{words:,} words in {size / 1e6:.0f} MB of XML; CPU time")
        with mock.patch("ccds_spark.corpus.english.arguments.find_arcs"):  # NLTK finds none.
            batches, ours = timed(partial(read_with_ccds, folder), options.repeats)
        _, whole = timed(partial(read_with_ccds, folder), options.repeats)
        for label, seconds in ("ccds-spark", ours), ("  with arguments", whole):
            print(f"{label:17} {seconds:6.2f} s  {words / seconds:10,.0f} words/s")
        found = sorted(spell(batches))
        for label, lazy in ("NLTK, default", True), ("NLTK, lazy=False", False):
            theirs, seconds = timed(partial(read_with_nltk, folder, lazy), options.repeats)
            if found != sorted([f"{w}/{TAGS[c5]}" for w, c5 in sentence] for sentence in theirs):
                raise SystemExit("The readers disagree.")
            ratio = f"{seconds / ours:.1f} times as long ({seconds / whole:.1f}); same words"
            print(f"{label:17} {seconds:6.2f} s  {words / seconds:10,.0f} words/s  {ratio}")


if __name__ == "__main__":
    main()
