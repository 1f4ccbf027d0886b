"""The folder of results that `score` writes."""

import json
import platform
import re
import zlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from importlib import metadata

import pyarrow as pa

from ccds_spark import __version__
from ccds_spark._util import files
from ccds_spark._util.csv import to_csv
from ccds_spark._util.plain import Json
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.evaluation.scored import Scored
from ccds_spark.export import parquet_writer, write_parquet
from ccds_spark.model import Model
from ccds_spark.report.page_sections import file_stems
from ccds_spark.report.render import report_files
from ccds_spark.report.score_tables import SCHEMA, answer_columns, long_form, sheet

_LIBRARIES = ("pyspark", "pyarrow", "numpy", "scipy", "numba")
_OURS = re.compile(r"(tables|figures)/\w[\w.-]*\.(csv|tex|svg)")


class Results(ExitStack):
    """Takes scores a piece at a time. An earlier run's files stay until `finish`."""

    def __init__(self, model: Model, out: str, names: Iterable[str]) -> None:
        super().__init__()
        self._model, self._out = model, out
        self._paths = {n: f"tables/{stem}.scores.csv" for n, stem in file_stems(names).items()}
        self._scores = self.enter_context(parquet_writer(model, SCHEMA, f"{out}/scores.parquet"))
        self._sheets: dict[str, pa.NativeFile] = {}
        self._checksums = dict.fromkeys(self._paths.values(), 0)

    def add(self, piece: Dataset, start: int, scored: Scored) -> None:
        """The scores for some of a dataset's rows, from `start`. Pieces come in order."""
        answers = answer_columns(scored)
        self._scores.write_table(long_form(piece, start, scored, answers))
        path = self._paths[piece.name]
        contents = to_csv(sheet(piece, scored, answers), header=not start)
        if not start:
            self._sheets[path] = self.enter_context(files.create(f"{self._out}/{path}"))
        self._sheets[path].write(contents)
        self._checksums[path] = zlib.crc32(contents, self._checksums[path])

    def finish(self, found: Json, recasts: Iterable[pa.Table], illustrations: Json) -> Json:
        """Write the rest, and return the contents of `metrics.json`."""
        metrics = _describe_run(self._model) | found
        report = report_files(metrics, illustrations)
        ours = filter(_OURS.fullmatch, report)
        metrics["files"] = self._checksums | {path: zlib.crc32(report[path]) for path in ours}
        text = json.dumps(metrics, indent=1, allow_nan=False)
        for path, checksum in _listed_files(self._out).items():
            if path not in metrics["files"]:
                _delete_unless_edited(f"{self._out}/{path}", checksum)
        # The list goes before its files, so that the next run can tidy up after an interruption.
        files.write_text(f"{self._out}/metrics.json", text)
        self.close()
        write_parquet(self._model, recasts, f"{self._out}/recast.parquet")
        for path, contents in report.items():
            with files.create(f"{self._out}/{path}") as stream:
                stream.write(contents)
        return metrics


def _listed_files(out: str) -> dict[str, int]:
    """The tables and figures that the last run wrote, with their CRC-32. Others are the user's."""
    try:
        listed = json.loads(files.read_bytes(f"{out}/metrics.json"))["files"]
        return {path: listed[path] for path in filter(_OURS.fullmatch, listed)}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _delete_unless_edited(path: str, checksum: int) -> None:
    with suppress(FileNotFoundError):
        if zlib.crc32(files.read_bytes(path)) == checksum:
            files.delete(path)


def _describe_run(model: Model) -> Json:
    snapshot = model.snapshot
    readings = (segment.text.inputs["reading"] for segment in snapshot.segments)
    return {
        **model.provenance,
        "version": __version__,
        "versions": {
            "ccds-spark": __version__,
            "python": platform.python_version(),
            **{name: found.version for name in _LIBRARIES for found in _installed(name)},
        },
        "corpus": {
            "paths": list(snapshot.corpus),
            "files": sum(file.rows for file in snapshot.files("sources")),
            "tokens": snapshot.stages["ingest"].facts["tokens"],
            "targets": len(model.targets),
            "basis": len(model.basis),
            "annotators": sorted({str(each["annotator_version"]) for each in readings}),
            "built": snapshot.created,
        },
        "settings": model.settings.flatten(),
    }


def _installed(name: str) -> Iterable[metadata.Distribution]:
    """None for a library that spark-submit put on the path."""
    return metadata.distributions(name=name)
