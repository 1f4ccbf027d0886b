"""`score` from a cold command: a small set of words, and a large one of verb-object pairs."""

import json
import statistics
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, Row, command, require
from ccds_spark import Model

WORD_PAIRS, PHRASE_PAIRS = 2_500, 200_000
SHORTLIST_PAIRS = 600, 2_400  # Few, as each phrase costs two eigendecompositions.


def write_pairs(path: Path, premises: list[str], hypotheses: list[str]) -> Path:
    """Each pair as a positive, and then its reversal as a negative."""
    rows = (f"{p},{h},yes\n{h},{p},no\n" for p, h in zip(premises, hypotheses, strict=True))
    path.write_text("premise,hypothesis,label\n" + "".join(rows), "utf-8")
    return path


def draw(model: Model, tag: str, commonest: int, size: int, seed: int) -> list[str]:
    words = [word.removesuffix(f"/{tag}") for word in model.targets if word.endswith(f"/{tag}")]
    lemmas = list(filter(str.isalpha, words))[:commonest]
    return np.random.default_rng(seed).choice(lemmas, size).tolist()


def verb_object_pairs(model: Model, size: int, path: Path) -> Path:
    """Drawn at random, so that almost no phrase or pair of words comes twice."""
    verbs, nouns = draw(model, "VERB", 1000, size, 0), draw(model, "NOUN", 5000, size, 1)
    phrases = list(map(" ".join, zip(verbs, nouns, strict=True)))
    return write_pairs(path, phrases[::2], phrases[1::2])


def seconds(bench: Bench, dataset: Path, size: int, *models: str) -> float:
    out = bench.work / "out"
    chosen = ["--models", *models] if models else []
    taken = command("score", "--store", bench.store, "--dataset", dataset, "--out", out, *chosen)
    summary = json.loads((out / "metrics.json").read_text())["datasets"][dataset.stem]
    require(summary["scorers"][0]["coverage"]["scored"] > 0.9 * size, "too few pairs were scored")
    return taken


def targets(bench: Bench) -> list[Row]:
    """The work, what it took, and its target."""
    model, phrases = bench.model, bench.work / "pairs-vo.csv"
    nouns = draw(model, "NOUN", 5000, WORD_PAIRS, 0)
    words = write_pairs(bench.work / "words.csv", nouns[::2], nouns[1::2])
    # One run is too short to time well.
    small = statistics.median(seconds(bench, words, WORD_PAIRS, "aligned") for _ in range(3))
    large = seconds(bench, verb_object_pairs(model, PHRASE_PAIRS, phrases), PHRASE_PAIRS, "aligned")
    few, many = SHORTLIST_PAIRS
    first, second = (seconds(bench, verb_object_pairs(model, n, phrases), n) for n in (few, many))
    return [
        (f"`score` of {WORD_PAIRS:,} word pairs, default scorer", f"{small:.1f} s", "3 s"),
        (
            f"`score` of {PHRASE_PAIRS:,} verb-object pairs, default scorer",
            f"{large:.0f} s",
            "60 s",
        ),
        (
            f"`score` of {many:,} such pairs against {few:,}, default shortlist",
            f"{second / first:.1f} ({second:.0f} s)",
            f"{many / few:.0f}",
        ),
    ]
