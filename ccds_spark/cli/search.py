"""The command `search`. One claim is a question, and a file of them is a Spark job."""

from typing import Any

import click

from ccds_spark.cli.app import app
from ccds_spark.cli.ask import open_model, show
from ccds_spark.cli.options import ENCODING, JSON, PATH, SPARK, STORE
from ccds_spark.cli.stages import pipeline


@app.command(params=[STORE, JSON, ENCODING, *SPARK])
@click.argument("claim", required=False)
@click.option("--top", default=20, show_default=True, help="the most hits for a claim")
@click.option("--label", type=click.Choice(["entailment", "contradiction"]), help="only these")
@click.option("--limit", type=int, help="the most sentences to score; default: 200, or 10 x top")
@click.option("--explain", is_flag=True, help="show each hit's whole proof")
@click.option("--claims", type=PATH, help="a file with a claim on each line, in place of CLAIM")
@click.option("--out", type=PATH, help="for the hits of --claims: .parquet, .csv or .jsonl")
def search(
    claim: str | None,
    claims: str | None,
    out: str | None,
    as_json: bool,
    explain: bool,
    **options: Any,
) -> None:
    """Find the corpus's sentences that entail a claim, or contradict it.

    CLAIM is a sentence, and needs no Spark.

    \b
    Example:
      ccds-spark search --store store 'A company bought a newspaper'
    """
    from ccds_spark._util import files
    from ccds_spark.answers.shown import as_text

    if (claim is None) == (claims is None) or (claims is None) != (out is None):
        click.get_current_context().fail("give a CLAIM, or else both --claims and --out")
    wanted = {name: options[name] for name in ("top", "label", "limit")}
    if claims is not None and out is not None:
        if as_json:
            click.get_current_context().fail("for JSON from --claims, give --out a .jsonl file")
        wanted["encoding"] = options["dataset_encoding"]
        found = pipeline(**options).search(claims, out, **wanted)
        print(f"Claims with hits: {sum(map(bool, found)):,} of {len(found):,}")
        print(f"Hits: {files.absolute(out)}")
    elif claim is not None:
        model = open_model(options["store"], options["config"], options["assignments"])
        hits = model.search(claim, **wanted)
        show(model, hits if as_json else as_text(hits.grids(explain)), as_json)
