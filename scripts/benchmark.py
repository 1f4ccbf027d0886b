"""Time ccds-spark beside its peers, check that their outputs agree, and print the tables.

    pip install ".[benchmark]"
    python scripts/benchmark.py --corpus corpus/ --dataset wordnet-{sv,vo,svo}.txt

That prints the headline figures beside their targets, and `--only` the other tables. Run it on a
quiet machine. The datasets are labelled phrase pairs, one of them verb-object.
For `--only inference` they are sentence pairs.
"""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, Disagreement, markdown

PEERS = ("spark_sql", "pairs", "nmf", "entropy", "recast")
"""Each has a function `rows`, and together they make one table."""

OTHERS = ("targets", "formats", "inference", "readers", "scale")
"""Each has a function `table`."""

NEED_DATASETS = {"targets", "entropy", "recast", "inference"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", nargs="+", required=True)
    parser.add_argument("--dataset", nargs="+", default=[])
    parser.add_argument("--only", nargs="+", choices=PEERS + OTHERS, default=["targets"],
                        metavar="PART", help=f"some of: {', '.join(PEERS + OTHERS)}")  # fmt: skip
    parser.add_argument("--store", type=Path, help="keep the corpus's store here, to use it again")
    parser.add_argument("--work", help="a folder with room for stores; default: the temporary one")
    options = parser.parse_args()
    if not options.dataset and (needy := NEED_DATASETS.intersection(options.only)):
        parser.error(f"{min(needy)} needs --dataset; give it, or name other parts with --only")

    try:
        parts = {name: import_module(f"benchmarks.{name}") for name in options.only}
    except ModuleNotFoundError as error:
        sys.exit(f'{error.name} is not installed; run: pip install ".[benchmark]"')
    rows: list[Any] = []
    tables: list[Any] = []
    with tempfile.TemporaryDirectory(dir=options.work) as work:
        store = options.store or Path(work, "store")
        for name, part in parts.items():
            print(f"timing {name}", file=sys.stderr, flush=True)
            with tempfile.TemporaryDirectory(dir=work) as own:
                bench = Bench(options.corpus, options.dataset, Path(own), store)
                try:
                    found = part.rows(bench) if name in PEERS else [part.table(bench)]
                except Disagreement as error:
                    sys.exit(f"{name}: the outputs disagree: {error}")
            print(*found, sep="\n", file=sys.stderr, flush=True)  # A later part may fail.
            (rows if name in PEERS else tables).extend(found)
    header = "Work", "Beside", "ccds-spark", "The peer", "Ratio", "Agreement"
    print(*([markdown(header, rows, text_columns=2)] if rows else []), *tables, sep="\n\n")


if __name__ == "__main__":
    main()
