"""The commands that only read, and need neither Spark nor Java."""

import dataclasses
import json
from argparse import Namespace

from ccds_spark.composition.scorers import DEFAULT, MEASURES, MODELS
from ccds_spark.config import Settings, read_overrides
from ccds_spark.model import Model
from ccds_spark.store.folder import Store
from ccds_spark.store.tables import STAGE_OF


def entails(options: Namespace) -> None:
    model = Model.open(options.store, read_overrides(options.config, options.set)[0])
    found = model.entails(
        options.premise, options.hypothesis, options.model, options.measure, options.shape
    )
    if options.json:
        print(json.dumps(dataclasses.asdict(found) | model.provenance))
    else:
        scorer = f"{found.model}, {found.measure}"
        print(f"{found.score:.3f}  {found.premise} => {found.hypothesis}  ({scorer})")


def status(options: Namespace) -> None:
    model = Model.open(options.store)
    snapshot = model.snapshot
    stages = ["ingest", "count", "build"]
    done = stages[: stages.index(snapshot.stage or "ingest") + 1]
    parts = {"ingest": snapshot.words, "count": snapshot.basis, "vectors": snapshot.frame,
             "densities": snapshot.meanings}  # fmt: skip
    seconds = {name: round(part.seconds, 1) for name, part in parts.items() if part}
    tables = {
        table: {"rows": sum(f.rows for f in found), "bytes": sum(f.size for f in found)}
        for table, stage in STAGE_OF.items()
        if stage in done and (found := snapshot.files(table))
    }
    if options.json:
        facts = {"created": snapshot.created, "kept": Store(model.root).numbers(), "stages": done}
        rest = {"seconds": seconds, "corpus": list(snapshot.corpus), "tables": tables}
        print(
            json.dumps(model.provenance | facts | rest | {"settings": snapshot.settings}, indent=1)
        )
        return
    frame = f", frame {snapshot.frame.id}" if snapshot.frame else ""
    print(f"{model.root}: snapshot {snapshot.number}{frame}, made {snapshot.created}")
    print(f"stages:   {', '.join(done)}")
    print(f"seconds:  {', '.join(f'{name} {taken}' for name, taken in seconds.items())}")
    print(f"corpus:   {', '.join(snapshot.corpus)}")
    defaults = Settings().flatten()
    changed = [f"{k}={v}"[:60] for k, v in snapshot.settings.items() if v != defaults[k]]
    print(f"settings: {', '.join(changed) or 'the defaults'}")
    for table, size in tables.items():
        print(f"  {table:<11}{size['rows']:>15,} rows{size['bytes'] / 1e6:>11,.1f} MB")


def files(options: Namespace) -> None:
    for path in Model.open(options.store).files(options.table):
        print(path)


def models(options: Namespace) -> None:
    width = max(map(len, [*MODELS, *MEASURES]))
    print(f"Models (the default is {DEFAULT.model}, with {DEFAULT.measure})")
    for name, model in MODELS.items():
        print(f"  {name:<{width}}  {model.description}")
    print("Measures")
    for name, measure in MEASURES.items():
        print(f"  {name:<{width}}  {measure.description}")


def settings(options: Namespace) -> None:
    for key, value in Settings().flatten().items():
        print(f"{key} = {json.dumps(value)}")  # This is TOML too, ready for --config.
