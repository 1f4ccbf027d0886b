"""The time of each command, job and Python call, on the demo's text and on the given corpus."""

import shlex
import sys
from collections.abc import Callable
from functools import partial
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from benchmarks.bench import Bench, command, markdown, program, timed
from ccds_spark import Model, score_frame
from ccds_spark.cli.demo import SETTINGS
from ccds_spark.config import read_overrides
from ccds_spark.export import count_matrix
from ccds_spark.spark.session import session
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.syntax.words import split

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

PAIRS = 10_000
WORDNET = Path("/usr/share/wordnet")
_JOBS = Path(__file__).parents[2] / "jobs"
_DEMO_PAIRS = str(resources.files("ccds_spark") / "data" / "demo-vo.csv")


class Words(NamedTuple):
    """What a call is asked about."""

    noun: str
    verb: str
    contexts: list[str]
    pairs: list[tuple[str, str]]  # of untagged verb-object phrases


# Each is given --store, and --out if it has a name for that. Capitals stand for arguments.
COMMANDS = {
    "status": "",
    "files triples": "",
    "entails PAIR": "",
    "entails PAIR --explain": "",
    "entails PAIR --model density-context": "",
    "word NOUN": "",
    "export vectors": ".txt .npz",
    "export pairs": ".parquet .csv .npz",
    "export triples": ".parquet",
    "export triples --words NOUN": ".npz",
    "export tokens": ".parquet",
    "export densities --words NOUN": ".npz",
    "export tensors --words VERB": ".npz",
    **({f"make-dataset --min-count 50 --wordnet {WORDNET}": "/"} if WORDNET.exists() else {}),
    "score --dataset DATASETS": "/",
    "score --dataset UNLABELLED": "/",
    "reproduce": "/",
    "refresh --dry-run": "",
    "refresh": "",
}

CALLS: dict[str, Callable[[Model, Words], object]] = {
    "Model.open": lambda model, _: Model.open(model.root),
    "entails": lambda model, words: model.entails(*words.pairs[0]),
    "explain": lambda model, words: model.explain(*words.pairs[0]),
    "score_pairs": lambda model, words: model.score_pairs(words.pairs),
    "word": lambda model, words: model.word(words.noun),
    "read_word": lambda model, words: model.read_word(split(words.noun)[0]),
    "vector": lambda model, words: model.vector(words.noun),
    "weights": lambda model, words: model.weights(words.noun),
    "density": lambda model, words: model.density(words.noun),
    "correlations": lambda model, words: model.correlations(words.noun, words.contexts),
    "tensor": lambda model, words: model.tensor(words.verb),
    "targets": lambda model, _: model.targets,
    "basis": lambda model, _: model.basis,
    "frequency": lambda model, words: model.frequency(words.noun),
    "pair_count": lambda model, words: model.pair_count(words.noun, words.contexts[0]),
    "triple_count": lambda model, words: model.triple_count(words.noun, *words.contexts[:2]),
    "table('arguments')": lambda model, _: model.table("arguments"),
    "files": lambda model, _: model.files("triples"),
    "count_matrix": lambda model, words: count_matrix(model, "pairs", [words.noun]),
}


def table(bench: Bench) -> str:
    demo = bench.work / "demo"
    command("demo", "--out", demo)
    models = Model.open(demo / "store"), bench.model
    columns = [_commands(bench, model) | _calls(model) for model in models]
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    return "\n\n".join(
        [
            markdown(["Command or call", "2M words", "The corpus"], rows),
            "Commands start cold. A call has two times: the first on a new `Model`, then one on "
            f"other words. UNLABELLED, `score_pairs` and `score_frame` have {PAIRS:,} random "
            "untagged verb-object pairs.",
            _stages(bench.work, models[0]),
        ]
    )


def _commands(bench: Bench, model: Model) -> dict[str, str]:
    words, unlabelled = _words(model, 0), bench.work / "unlabelled.csv"
    unlabelled.write_text("".join(f"{p},{h}\n" for p, h in words.pairs), encoding="utf-8")
    given = {
        "PAIR": list(words.pairs[0]),
        "NOUN": [words.noun],
        "VERB": [words.verb],
        "DATASETS": bench.datasets or [_DEMO_PAIRS],
        "UNLABELLED": [str(unlabelled)],
    }
    times = {}
    for line, endings in COMMANDS.items():
        arguments = [each for part in shlex.split(line) for each in given.get(part, [part])]
        for ending in endings.split() or [""]:
            out = ["--out", f"{bench.work}/out{ending}"] if ending else []
            name = f"`{line.partition(' --min-count')[0]}`"
            name += f" as {ending}" if ending.startswith(".") else ""
            times[name] = _shown(command(*arguments, "--store", model.root, *out))
    return times


def _calls(model: Model) -> dict[str, str]:
    both = _words(model, 0), _words(model, 1)

    def twice(call: Callable[[Model, Words], object]) -> str:
        fresh = Model.open(model.root)
        return ", then ".join(_shown(timed(partial(call, fresh, words))[0]) for words in both)

    times = {f"`{name}`": twice(call) for name, call in CALLS.items()}
    with session(None, {}) as spark:
        return times | {"`score_frame`": twice(partial(_score_frame, spark))}


def _score_frame(spark: "SparkSession", model: Model, words: Words) -> object:
    frame = spark.createDataFrame(words.pairs, "premise string, hypothesis string")
    return score_frame(model, frame).toArrow()


def _words(model: Model, seed: int) -> Words:
    """Common words. The first pair has the commonest, so that every model can score it."""
    nouns, verbs = (
        [word for word in model.targets if word.endswith(tag)][20 + 10 * seed : 3000]
        for tag in ("/NOUN", "/VERB")
    )
    random = np.random.default_rng(seed)
    drawn = ([*words[:2], *random.choice(words, 2 * PAIRS - 2)] for words in (verbs, nouns))
    phrases = [f"{split(verb)[0]} {split(noun)[0]}" for verb, noun in zip(*drawn, strict=True)]
    pairs = list(zip(phrases[::2], phrases[1::2], strict=True))
    return Words(nouns[0], verbs[0], list(model.basis[10 * seed :][:10]), pairs)


def _stages(work: Path, demo: Model) -> str:
    """Each stage by itself, then all of them on a second store, which is then refreshed."""
    columns = [
        _from_shell(command, work / "command", demo),
        _from_shell(_submit, work / "submit", demo),
        _from_python(work / "python", demo),
    ]
    rows = ([f"`{stage}`", *(_shown(each[stage]) for each in columns)] for stage in columns[0])
    return markdown(["On 2M words", "Command", "spark-submit", "`Pipeline`, Spark running"], rows)


def _submit(stage: str, *options: str | Path) -> float:
    environment = "env", f"PYSPARK_PYTHON={sys.executable}", "SPARK_LOCAL_IP=127.0.0.1"
    submit = Path(sys.executable).with_name("spark-submit"), "--conf", "spark.ui.enabled=false"
    return program(*environment, *submit, _JOBS / f"{stage}.py", *options)


def _from_shell(run: Callable[..., float], work: Path, demo: Model) -> dict[str, float]:
    reading = ["--corpus", *demo.snapshot.corpus, *(f"--set={each}" for each in SETTINGS)]
    scoring = ["--dataset", _DEMO_PAIRS, "--out", work / "results"]
    return {
        "ingest": run("ingest", "--store", work / "stages", *reading),
        "count": run("count", "--store", work / "stages"),
        "build": run("build", "--store", work / "stages"),
        "score": run("score", "--store", work / "stages", *scoring),
        "run": run("run", "--store", work / "whole", *reading, *scoring),
        "refresh": run("refresh", "--store", work / "whole"),
    }


def _from_python(work: Path, demo: Model) -> dict[str, float]:
    corpus, settings = list(demo.snapshot.corpus), read_overrides(None, SETTINGS)[0]
    with session(None, {}) as spark:
        stages, whole = (Pipeline(work / name, settings, spark) for name in ("stages", "whole"))
        return {
            "ingest": timed(partial(stages.ingest, corpus))[0],
            "count": timed(stages.count)[0],
            "build": timed(stages.build)[0],
            "score": timed(partial(stages.score, _DEMO_PAIRS, work / "results"))[0],
            "run": timed(partial(whole.run, corpus, _DEMO_PAIRS, work / "results"))[0],
            "refresh": timed(whole.refresh)[0],
        }


def _shown(seconds: float) -> str:
    if seconds >= 0.1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.0f} ms" if seconds >= 0.001 else "under 1 ms"
