"""reproduce: the papers' experiments on a store, as JSON and as a page."""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from ccds_spark import __version__
from ccds_spark._util import files
from ccds_spark._util.plain import Json
from ccds_spark.counting.text import Text
from ccds_spark.datasets.dataset import Dataset
from ccds_spark.errors import CcdsError
from ccds_spark.experiments import case_study, conjunctions, printed, tables, word_pairs
from ccds_spark.experiments.recount import Counts, Recount, Recounter
from ccds_spark.experiments.report import render_page
from ccds_spark.model import Model
from ccds_spark.spark.progress import log
from ccds_spark.spark.tasks import Tasks
from ccds_spark.stages.score import warm
from ccds_spark.store import tokens
from ccds_spark.store.snapshot import File

Studies: TypeAlias = Sequence[Sequence[str]]
"""The words of each study. The last two are its basis words."""


def reproduce(
    tasks: Tasks,
    model: Model,
    out: files.Location,
    datasets: Sequence[Dataset] = (),
    pairs: Studies = (),
    cases: Studies = (),
) -> Json:
    """Write the results to the folder `out`, and return the contents of `reproduction.json`.

    The user's datasets, word pairs and case studies come after the papers' own.
    """
    started = time.monotonic()
    model.snapshot.require("build", model.root)
    files.check_folder(out)
    for dataset in datasets:
        if not dataset.judged:
            raise CcdsError(f"{dataset.name} has no labels or ratings; give it to `score` instead")
    pairs = list(dict.fromkeys([*printed.SHARES, *map(tuple, pairs)]))
    cases = list(dict.fromkeys([printed.CASE_STUDY, *map(tuple, cases)]))

    counts = recount(tasks, model, [*pairs, *cases])
    parts = [
        part
        for dataset in (printed.rated_pairs(), *datasets)
        for part in tables.split(model.lexicon, dataset)
    ]
    labelled = [dataset for dataset in datasets if dataset.labels is not None]
    variants = [(variant, dataset) for dataset in labelled for variant in conjunctions.VARIANTS]
    evaluated = tasks.map("reproduce: tables", partial(_run, tables.run, model), parts)
    recasts = tasks.map("reproduce: recast", partial(_run, conjunctions.run, model), variants)

    results = {
        **model.provenance,
        "version": __version__,
        "settings": model.settings.flatten(),
        "tables": evaluated,
        "word_pairs": [word_pairs.run(counts, names) for names in pairs],
        "case_studies": [case_study.run(counts, names) for names in cases],
        "recast": list(filter(None, recasts)),
    }
    page, folder = render_page(results), files.absolute(out)
    files.write_text(f"{folder}/reproduction.json", json.dumps(results, indent=1, allow_nan=False))
    files.write_text(f"{folder}/reproduction.html", page)
    log.info("reproduce: %.0f s", time.monotonic() - started)
    return results


def recount(tasks: Tasks, model: Model, studies: Studies) -> Recount:
    """Count the words of every study in one pass over the tokens."""
    names = {name for study in studies for name in study}
    recounter = Recounter(model.lexicon.vocabulary, names, model.settings.count.window)
    for study in studies:
        recounter.require_distinct(*study[-2:])
    count = partial(_count, model.root, recounter)
    counts = tasks.map("reproduce: recounting", count, model.snapshot.files("tokens"))
    return Recount(recounter, sum(counts, Counter()))


def _count(root: str, recounter: Recounter, file: File) -> Counts:
    texts = (Text(*tokens.read_words(chunk)) for chunk in tokens.chunks(root, file, ["words"]))
    return sum(map(recounter.count, texts), Counter())


def _run(experiment: Callable[..., Json | None], model: Model, work: tuple[Any, Dataset]) -> Any:
    return experiment(warm(model).meanings(), *work)
