"""The commands about a store itself. They need neither Spark nor Java."""

import json
from typing import Any

import click

import ccds_spark
from ccds_spark._util.display import printable
from ccds_spark.cli.app import AfterAnswer, app
from ccds_spark.cli.options import JSON, STORE


@app.command(params=[STORE, JSON])
@click.option("--verify", is_flag=True, help="read every file, and compare its checksum")
def status(store: str, as_json: bool, verify: bool) -> None:
    """Show what a store holds. It fails if the store is damaged.

    \b
    Example:
      ccds-spark status --store store
    """
    from ccds_spark.store.damage import describe, leave_note
    from ccds_spark.store.folder import Store

    model = ccds_spark.Model.open(store)
    damage = Store(model.root).damage(model.snapshot, verify)
    found = _status(model, damage)
    if as_json:
        print(json.dumps(found, indent=1))
    else:
        _print_status(found, verify)
    remembered = not verify or leave_note(model.root, damage)
    if damage:
        command = "ccds-spark refresh" if remembered else "ccds-spark refresh --verify"
        raise AfterAnswer(f"{describe(model.root, damage)}; `{command}` rebuilds what is damaged")


def _print_status(found: dict[str, Any], verified: bool) -> None:
    from ccds_spark.config import Settings

    defaults = Settings().flatten()
    lines = {
        "store": found["store"],
        "snapshot": f"{found['snapshot']}, made {found['created']}",
        "frame": found["frame"] or "none yet",
        "kept": ", ".join(f"{s['snapshot']} ({s['created']})" for s in found["snapshots"]),
        "corpus": ", ".join(found["corpus"]),
        "sources": "{files:,} files, {bytes:,} bytes, {tokens:,} tokens".format(**found["sources"]),
        "copies": found["copies"] and f"{found['copies']:,} more files, whose text is counted once",
        "verified": verified and not found["damaged"] and "every file is as it was written",
        "stages": ", ".join(f"{stage} {taken} s" for stage, taken in found["seconds"].items()),
        "stale": found["stale"] and f"{', '.join(found['stale'])}; run `ccds-spark refresh`",
        "drift": found["drift"] and _DRIFT.format(**found["drift"]),
        "settings": ", ".join(
            f"{key}={value}"[:60]
            for key, value in found["settings"].items()
            if value != defaults[key]
        ),
    }
    for name, line in lines.items():
        if line:
            print(f"{name:<10}{printable(line)}")
    for path, cause in found["damaged"].items():
        print(f"damaged   {path} {cause}")
    for table, size in found["tables"].items():
        print(f"  {table:<11}{size['rows']:>15,} rows{size['bytes'] / 1e6:>11,.1f} MB")


_DRIFT = "{growth:+.1%} tokens, {new_targets:,} new targets, {basis_change:.1%} of the basis"


def _status(model: "ccds_spark.Model", damage: dict[str, str]) -> dict[str, Any]:
    from ccds_spark.store.folder import Store
    from ccds_spark.store.reading import TableReader
    from ccds_spark.store.tables import STAGE_OF, VERSIONED_AS
    from ccds_spark.versions import stale

    snapshot, store = model.snapshot, Store(model.root)
    timed = {**snapshot.stages, **({"frame": snapshot.frame} if snapshot.frame else {})}
    # `model.table` would load the vocabulary too.
    sources = [file for file in snapshot.files("sources") if file.path not in damage]
    sizes = TableReader(model.root, "sources", sources).all()["size"].to_pylist()
    tokens = snapshot.stages["ingest"].facts["tokens"]
    outdated = stale(snapshot)
    made = (table for table, stage in STAGE_OF.items() if stage in snapshot.stages)
    tables = {t: snapshot.files(t) for t in made if VERSIONED_AS.get(t) not in outdated}
    return {
        "store": model.root,
        **model.provenance,
        "created": snapshot.created,
        "snapshots": [
            {"snapshot": s.number, "created": s.created, "frame": s.frame and s.frame.id}
            for s in map(store.read, store.numbers())
        ],
        "corpus": list(snapshot.corpus),
        "sources": {"files": len(sizes), "bytes": sum(sizes), "tokens": tokens},
        "copies": sum(f.rows for f in snapshot.copies.tables["sources"]) if snapshot.copies else 0,
        "segments": len(snapshot.segments),
        "seconds": {stage: part.facts["seconds"] for stage, part in timed.items()},
        "drift": snapshot.built and snapshot.built.facts.get("drift"),
        "tables": {
            table: {"rows": sum(f.rows for f in found), "bytes": sum(f.size for f in found)}
            for table, found in tables.items()
            if any(f.rows for f in found)
        },
        "stale": outdated,
        "damaged": damage,
        "settings": model.settings.flatten(),
    }


@app.command(params=[STORE])
@click.argument("table")
def files(store: str, table: str) -> None:
    """List a table's files.

    TABLE is tokens, words, pairs, triples, arguments, vectors, densities or another.

    \b
    Example:
      ccds-spark files triples --store store
    """
    model = ccds_spark.Model.open(store)
    model.files(table)  # An unknown table, or one not yet made, is an error.
    for file in model.snapshot.files(table):  # A shell needs them as they are, and not as globs.
        print(f"{model.root}/{file.path}")


@app.command(params=[STORE])
@click.option("--to", type=int, metavar="SNAPSHOT", help="default: the one before")
def rollback(store: str, to: int | None) -> None:
    """Go back to an earlier snapshot.

    \b
    Example:
      ccds-spark rollback --store store
    """
    from ccds_spark.store.folder import Store

    model = ccds_spark.Model.open(store)
    with Store(model.root).writing(model.settings.refresh.lease_seconds) as writer:
        snapshot = writer.roll_back(to)
    print(f"Rolled back, as snapshot {snapshot.number}.")
