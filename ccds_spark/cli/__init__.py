"""The `ccds-spark` command: its options, and how errors reach the terminal.

Nothing slow is imported until a command runs.
"""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from ccds_spark import __version__
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.phrases.shapes import SHAPES

_MANY: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}

OPTIONS: dict[str, dict[str, Any]] = {
    "--store": {"metavar": "URI", "required": True, "help": "the store's folder"},
    "--corpus": {"metavar": "PATH", "required": True, **_MANY, "help": "files, folders or globs"},
    "--format": {"help": "the corpus's format, if its file names do not show it"},
    "--dataset": {"metavar": "FILE", **_MANY, "help": "pairs of phrases to score"},
    "--dataset-encoding": {"metavar": "NAME", "default": "utf-8", "help": "default: utf-8"},
    "--shape": {"type": str.lower, "choices": SHAPES, "help": "how to read untagged phrases"},
    "--models": {"metavar": "NAME", **_MANY, "help": "MODEL, MODEL:MEASURE or all"},
    "--out": {"metavar": "PATH", "help": "where to write"},
    "--master": {"metavar": "URL", "help": "a Spark master; default: this machine"},
    "--config": {"metavar": "FILE", "help": "settings in TOML"},
    "--set": {"metavar": "KEY=VALUE", "action": "append", "default": [], "help": "one setting"},
    "--model": {"help": "see `ccds-spark models`"},
    "--measure": {"help": "likewise"},
    "--json": {"action": "store_true", "help": "print JSON"},
    "--explain": {"action": "store_true", "help": "show the evidence, word by word"},
    "--top": {"metavar": "N", "type": int, "default": 8, "help": "words in a list; default: 8"},
    "--rebase": {"action": "store_true", "help": "make a new frame from the stored tokens"},
    "--dry-run": {"action": "store_true", "help": "only show what would change"},
    "--allow-removal": {"action": "store_true", "help": "go on though much of the corpus has gone"},
    "--forget": {"metavar": "PATH", **_MANY, "help": "drop these corpus paths"},
    "--to": {"metavar": "SNAPSHOT", "type": int, "help": "default: the one before"},
    "--words": {"metavar": "WORD", **_MANY, "help": "only these words"},
    "--kind": {"choices": ("context", "correlation", "gram", "hyponym"), "default": "context"},
    "--wordnet": {"metavar": "PATH", "required": True, "help": "such as /usr/share/wordnet"},
    "--size": {"type": int, "default": 200, "help": "entailments of each shape; default: 200"},
    "--seed": {"type": int, "default": 0},
    "--min-count": {"type": int, "default": 500, "help": "for every word; default: 500"},
    "--word-pair": {
        "nargs": 4,
        "action": "append",
        "metavar": ("WORD1", "WORD2", "BASE1", "BASE2"),
        "help": "also compare these two words over these two basis words",
    },
    "--case-study": {
        "nargs": 6,
        "action": "append",
        "metavar": ("VERB1", "NOUN1", "VERB2", "NOUN2", "FEATURE1", "FEATURE2"),
        "help": "also study these, as in: drink wine fill glass empty full",
    },
    "premise": {"help": "a word or phrase; add a tag, as in sign/VERB, to choose a reading"},
    "hypothesis": {"help": "what may follow from it"},
    "word": {"help": "such as dog, dogs or dog/NOUN"},
    "what": {
        "help": "vectors (.txt or .npz), densities or tensors (.npz), or a table such as tokens, "
        "words, pairs or arguments (.parquet, .csv, or sparse .npz); --out's ending is the format"
    },
    "table": {"help": "such as tokens, words, pairs, triples, arguments, vectors or densities"},
}

_SETTINGS = "--config --set"
_SPARK = f"--master {_SETTINGS}"
_READING = "--dataset-encoding --shape"
_SCORING = f"--dataset --out --models {_READING}"

# name: (module in `commands`, summary, options, example). A "!" makes an option required.
COMMANDS = {
    "demo": ("demo", "run everything on the State of the Union addresses", f"--out {_SPARK}", ""),
    "run": (
        "stages", "ingest, count, build and score",
        f"--corpus --store {_SCORING} --format --allow-removal {_SPARK}",
        "--corpus texts/ --store store --dataset pairs.csv --out results",
    ),
    "ingest": (
        "stages", "add text to a store", f"--corpus --store --format --allow-removal {_SPARK}",
        "--corpus 'texts/*.jsonl.gz' --store store",
    ),
    "count": (
        "stages", "count pairs, triples and arguments", f"--store {_SPARK}",
        "--store store --set count.window=3",
    ),
    "build": (
        "stages", "make vectors and density matrices", f"--store {_SPARK}",
        "--store store --set space.dimensions=100",
    ),
    "score": (
        "stages", "score datasets", f"--store --dataset! --out! --models {_READING} {_SPARK}",
        "--store store --dataset KS2016-VO.txt --out results --models all",
    ),
    "reproduce": (
        "reproduce", "run the papers' experiments on a store",
        f"--store --out! --dataset --word-pair --case-study {_READING} {_SPARK}",
        "--store store --out papers --dataset KS2016-VO.txt",
    ),
    "entails": (
        "ask", "say how far one phrase entails another",
        f"premise hypothesis --store --model --measure --shape --explain --json {_SETTINGS}",
        "--store store 'sign contract' 'write agreement'",
    ),
    "word": (
        "ask", "show a word's contexts, neighbours, hypernyms and hyponyms",
        "word --store --top --json", "--store store sign/VERB",
    ),
    "refresh": (
        "stages", "follow the changes in a store's corpus",
        f"--store {_SCORING} --rebase --dry-run --allow-removal --forget {_SPARK}",
        "--store store --dataset pairs.csv --out results",
    ),
    "rollback": ("store", "go back to an earlier snapshot", "--store --to", "--store store"),
    "status": ("store", "show what a store holds", "--store --json", "--store store"),
    "files": ("store", "list a table's files", "table --store", "triples --store store"),
    "models": ("choices", "list the models and measures", "--json", ""),
    "settings": ("choices", "list the settings and their defaults", "--json", ""),
    "export": (
        "outputs", "write a table, vectors, densities or tensors for other programs",
        "what --store --out! --words --kind", "tensors --store store --words sign --out t.npz",
    ),
    "make-dataset": (
        "outputs", "build entailment sets from WordNet and a store's phrases",
        "--store --wordnet --out! --size --seed --min-count",
        "--store store --wordnet /usr/share/wordnet --out sets",
    ),
}  # fmt: skip


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see `{self.prog} --help`)\n")


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="ccds-spark", description="Entailment between phrases, learnt from text.")
    top.add_argument("--version", action="version", version=f"ccds-spark {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (_, summary, options, example) in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  ccds-spark {name} {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for option in options.split():
            flag = option.rstrip("!")
            required: dict[str, Any] = {"required": True} if flag != option else {}
            command.add_argument(flag, **OPTIONS[flag] | required)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit codes: 1 a failure, 2 bad options, 3 a busy store, 4 a refused removal."""
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # Its encoding may lack a word's letters.
    log = logging.getLogger("ccds_spark")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())  # py4j logs an interrupt as an error.
    try:
        module = importlib.import_module(f"ccds_spark.cli.{COMMANDS[options.command][0]}")
        getattr(module, options.command.replace("-", "_"))(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `ccds-spark files triples | head -1`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CcdsError, OSError) as error:
        # A message may quote a user's file, which must not steer the terminal.
        message = "".join(c if c.isprintable() else " " for c in str(error))
        print(f"ccds-spark: error: {message}", file=sys.stderr)
        return getattr(error, "exit_code", 1)
    except KeyboardInterrupt:
        print("ccds-spark: interrupted", file=sys.stderr)
        return 130
    return 0
