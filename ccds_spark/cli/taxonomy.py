"""The command `taxonomy`."""

from collections import Counter
from typing import Any

import click

from ccds_spark._util.display import printable
from ccds_spark.cli.app import app
from ccds_spark.cli.options import PATH, SPARK, STORE
from ccds_spark.cli.stages import pipeline
from ccds_spark.taxonomy import MIN_SCORE

_LARGEST = 12


@app.command(params=[STORE, *SPARK])
@click.option("--out", type=PATH, help="the .parquet or .csv file to write")
@click.option("--root", help="only the kinds of this noun, which are printed as a tree")
@click.option("--min-score", type=click.FloatRange(0, 1), default=MIN_SCORE, show_default=True)
def taxonomy(out: str | None, root: str | None, min_score: float, **options: Any) -> None:
    """Find the is-a graph of a corpus's nouns.

    \b
    Example:
      ccds-spark taxonomy --store store --out animals.csv --root animal
    """
    if out is None and root is None:
        raise click.UsageError("give --out, --root or both", click.get_current_context())
    from ccds_spark import Model
    from ccds_spark._util import files
    from ccds_spark.stages.taxonomy import read_root
    from ccds_spark.taxonomy.graph import Edge, tree

    stages = pipeline(**options)
    table = stages.taxonomy(out, root, min_score)
    edges = list(map(Edge, *table.select(Edge._fields).to_pydict().values()))
    if root is not None:
        for line in tree(edges, read_root(Model.open(stages.store), root)):
            print(printable(line))
    elif edges:
        sizes = Counter(edge.hypernym.removesuffix("/NOUN") for edge in edges)
        largest = (f"{word} {size:,}" for word, size in sizes.most_common(_LARGEST))
        print(printable(f"Most kinds: {', '.join(largest)}"))
    if out is not None:
        print(f"Taxonomy: {files.absolute(out)}")
