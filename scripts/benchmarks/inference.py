"""Sentence pairs on one core, beside a neural cross-encoder if `transformers` is installed."""

import random
import statistics
import time
from collections.abc import Callable
from importlib.util import find_spec

from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, Row, command, markdown
from ccds_spark import Model
from ccds_spark.datasets.dataset import read_datasets

PEER = "cross-encoder/nli-deberta-v3-small"
PEER_PAIRS = 192
BATCH = 16
REPEATS = 3
QUESTION = "A dog is running in the park", "An animal is moving"

Pairs = list[tuple[str, str]]


def rate(work: Callable[[Pairs], object], pairs: Pairs) -> float:
    """Pairs a core-second, once the weights are loaded."""
    work([QUESTION])
    started = time.process_time()
    work(pairs)
    return len(pairs) / (time.process_time() - started)


def peer_rate(pairs: Pairs) -> float:
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    classify = pipeline("text-classification", PEER, batch_size=BATCH)
    sample = random.Random(0).sample(pairs, min(PEER_PAIRS, len(pairs)))
    sample.sort(key=lambda pair: len(pair[0]) + len(pair[1]))  # This spares it most padding.
    return rate(lambda some: classify([{"text": p, "text_pair": h} for p, h in some]), sample)


def table(bench: Bench) -> str:
    pairs = [(p, h) for dataset in read_datasets(bench.datasets) for p, h, _ in dataset.texts()]
    root = bench.model.root
    with threadpool_limits(1):
        # Each run opens the store again, so that it remembers no word relations.
        ours = statistics.median(rate(Model.open(root).label_pairs, pairs) for _ in range(REPEATS))
        theirs = peer_rate(pairs) if find_spec("transformers") and find_spec("torch") else None
    cold = statistics.median(command("entails", "--store", root, *QUESTION) for _ in range(REPEATS))
    rows: list[Row] = [(f"`label_pairs` on {len(pairs):,} pairs, a core-second", f"{ours:,.0f}")]
    if theirs:
        rows.append((f"`{PEER}`, on {min(PEER_PAIRS, len(pairs))} of them", f"{theirs:.1f}"))
        rows.append(("Ratio", f"{ours / theirs:.0f}"))
    rows.append(("`ccds-spark entails`, from a cold start", f"{cold:.2f} s"))
    return markdown(("Work", "Result"), rows)
