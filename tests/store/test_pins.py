"""Fail if a derived table changes while its version does not. `pins.json` has their summaries."""

import json
import os
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ccds_spark import Model
from ccds_spark._util.plain import dotted
from ccds_spark.corpus.annotators import annotator_version
from ccds_spark.store.reading import read_whole
from ccds_spark.store.snapshot import fingerprint
from ccds_spark.store.tables import COUNT_TABLES, LAYOUTS
from ccds_spark.versions import MADE_FROM, VERSIONS

PINS = Path(__file__).with_name("pins.json")
RECORD = "run `RECORD_PINS=1 pytest tests/store/test_pins.py`"


def versions_behind(name):
    found = {"annotator": annotator_version("fast"), name: VERSIONS[name]}
    for source in MADE_FROM.get(name, ()):
        found |= versions_behind(source)
    return found


def summarise_column(column):
    """Figures that depend on the rows' order, but not on rounding or on a vector space's axes."""
    values = column.to_pylist()
    if not values or isinstance(values[0], str):
        return fingerprint(values)
    if isinstance(values[0], bytes):
        values = [np.frombuffer(value, np.int8) for value in values]
    if isinstance(values[0], list) and len(set(map(len, values))) > 1:
        values = list(map(len, values))  # of a word's list, whose last entries may be ties
    values = np.array(values, float)
    if values.ndim == 2:
        sample = values[:: len(values) // 200 + 1]
        sample /= np.linalg.norm(sample, axis=1, keepdims=True).clip(1e-9)
        lengths = (
            1 if pa.types.is_fixed_size_binary(column.type) else np.linalg.norm(values, axis=1)
        )
        values = np.abs(sample @ sample.T).mean(axis=1) * np.mean(lengths)
    weighted = np.average(np.abs(values), weights=np.arange(len(values)) + 1)
    return {"mean": float(f"{np.abs(values).mean():.6g}"), "weighted": float(f"{weighted:.6g}")}


def summarise(model, name):
    if name in COUNT_TABLES:  # These are exact.
        columns = model.table(name).to_pydict().values()
        return {name: fingerprint(sorted(zip(*columns, strict=True)))}
    if name == "frame":
        tables = {"projection": model.table("projection")}
    elif name == "contexts":  # These are exact too, but the sentences are in no fixed order.
        codes = pq.read_table([f"{model.root}/{f.path}" for f in model.snapshot.files(name)])
        line = np.frombuffer(b"".join(codes["codes"].to_pylist()), np.uint16).tolist()
        return {name: fingerprint(sorted(list(run) for word, run in groupby(line, bool) if word))}
    elif name in LAYOUTS:
        tables = {name: model.table(name)}
    else:
        names = model.snapshot.learnt[name]
        tables = {each: read_whole(model.root, model.snapshot, name, each) for each in names}
    return dotted(
        {
            table: {"rows": str(len(rows))}
            | {column: summarise_column(rows[column]) for column in rows.column_names}
            for table, rows in tables.items()
        }
    )


def tolerance(key):
    """So few patterns give tied singular values, and a processor's rounding chooses among them."""
    return 0.05 if any(name in key for name in ("below", "above", "breadth")) else 2e-3


@pytest.mark.parametrize("name", VERSIONS)
def test_a_derived_table_changes_only_with_its_version(real, name):
    pins = json.loads(PINS.read_text())
    versions, summary = versions_behind(name), summarise(Model.open(real), name)
    if pins.get(name, {}).get("versions") != versions:
        assert os.environ.get("RECORD_PINS"), f"{name} has no pin for {versions}; {RECORD}"
        pins[name] = {"versions": versions, "summary": summary}
        PINS.write_text(json.dumps(pins, indent=1) + "\n")
    expected = {
        key: value if isinstance(value, str) else pytest.approx(value, rel=tolerance(key))
        for key, value in pins[name]["summary"].items()
    }
    assert summary == expected, (
        f"{name} has changed, but stores made before would still pass as up to date. If the change "
        f"is meant, raise its version (see ccds_spark/versions.py) or the annotator's; {RECORD}"
    )
