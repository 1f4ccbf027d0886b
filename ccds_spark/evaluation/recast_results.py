"""The scored entries of a recast, as a summary and as a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Floats, Ints
from ccds_spark._util.jit import kernel
from ccds_spark._util.plain import Json, number
from ccds_spark.composition.settings import ScoreSettings
from ccds_spark.evaluation import bootstrap
from ccds_spark.evaluation.metrics import auc

MEASURES = ("inclusion", "apinc", "bapinc", "sapinc", "sbapinc")
ORDERS = ("aligned", "swapped")
SAMPLE_SIZE = 1000
ZERO = "the coordination comes out as zero"

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("weighting", "operation", "order")),
        *((name, pa.int64()) for name in ("entry", "sample")),
        ("premise", pa.string()),
        ("hypothesis", pa.string()),
        ("label", pa.bool_()),
        *((name, pa.float64()) for name in ("frequency", *MEASURES)),
        ("reason", pa.string()),
    ]
)


@dataclass(frozen=True, eq=False)
class Recast:
    """Entry 2i is the positive that draw i gives, and entry 2i + 1 is its reversal."""

    options: Json
    settings: ScoreSettings
    sources: list[tuple[str, str]]  # the positives that were used
    left_out: list[tuple[str, str, str]]  # the others, each with its reason
    draws: Ints  # a row for each draw: its two sources
    scores: dict[tuple[str, str], Floats]  # (weighting, operation) to order × measure × entry
    frequency: Floats  # the baseline's score for each entry, which is the same in both orders

    def summary(self) -> Json:
        """Every AUC, in plain values. One that is undefined is None.

        `results` has a row for each weighting, operation ("skew" or "control") and measure. Its
        `aligned` and `swapped` tell positives from reversals, and `aligned_vs_swapped` tells the
        two orders of the positives apart. Each has the AUC as `value`, its interval `low` to
        `high`, the AUC of each of the `samples`, and how many of the entries were `scored`.
        """
        results = []
        for (weighting, operation), scores in self.scores.items():
            for measure, aligned, swapped in zip(MEASURES, *scores, strict=True):
                both_orders = np.stack([aligned[::2], swapped[::2]], axis=1).ravel()
                results.append(
                    {
                        "weighting": weighting,
                        "operation": operation,
                        "measure": measure,
                        "aligned": self._figure(aligned),
                        "swapped": self._figure(swapped),
                        "aligned_vs_swapped": self._figure(both_orders),
                    }
                )
        fields = ("premise", "hypothesis", "reason")
        return {
            "options": self.options,
            "seed": self.settings.seed,
            "sources": {
                "used": len(self.sources),
                "total": len(self.sources) + len(self.left_out),
                "left_out": [dict(zip(fields, row, strict=True)) for row in self.left_out],
            },
            "entries": len(self.frequency),
            "unscored_reason": ZERO,
            "frequency": self._figure(self.frequency),
            "results": results,
        }

    def table(self) -> pa.Table:
        """A row for each entry, weighting, operation and order, with a column for each measure."""
        entries = np.arange(len(self.frequency))
        aligned, swapped = self._spell(self.draws), self._spell(self.draws[:, ::-1])
        shared = {
            "entry": entries,
            "sample": entries // SAMPLE_SIZE,
            "hypothesis": aligned.take(entries ^ 1),
            "label": self._labels,
            "frequency": self.frequency,
        }
        parts = [SCHEMA.empty_table()]
        for (weighting, operation), by_order in self.scores.items():
            for order, premises, scores in zip(ORDERS, (aligned, swapped), by_order, strict=True):
                names = {"weighting": weighting, "operation": operation, "order": order}
                columns = {
                    **{key: pa.repeat(name, len(entries)) for key, name in names.items()},
                    **shared,
                    **dict(zip(MEASURES, scores, strict=True)),
                    "premise": premises,
                    "reason": pc.if_else(np.isnan(scores[0]), ZERO, None),
                }
                parts.append(pa.table(columns, schema=SCHEMA))
        return pa.concat_tables(parts)

    @property
    def _labels(self) -> Bools:
        return np.arange(len(self.frequency)) % 2 == 0

    def _spell(self, draws: Ints) -> pa.Array:
        """The premise of each entry."""
        connective, sources = self.options["connective"], self.sources
        texts = [
            f"{sources[i][side]} {connective} {sources[j][side]}"
            for i, j in draws.tolist()
            for side in (0, 1)
        ]
        return pa.array(texts, pa.string())

    @cached_property
    def _resamples(self) -> tuple[Ints, Floats]:
        """Each draw's two rows in a table that has a source's count in each resample.

        Entries that share a source are not independent, so it is the sources that are resampled.
        """
        drawn, settings = np.unique(self.draws), self.settings
        every = np.arange(len(self.sources))
        counts = bootstrap.resample(
            lambda weights: weights.T[drawn], every, settings.recast_resamples, settings.seed
        )
        return drawn.searchsorted(self.draws), np.ascontiguousarray(counts)

    def _figure(self, scores: Floats) -> Json:
        """How well the scores put the even entries above the odd ones."""
        entries = np.flatnonzero(~np.isnan(scores))
        values, labels = scores[entries], self._labels[entries]
        order = np.argsort(values)
        sources, counts = self._resamples
        ranked = values[order], labels[order], sources[entries[order] // 2]
        low, high = bootstrap.interval(kernel(_resampled_auc)(*ranked, counts))
        cuts = entries.searchsorted(np.arange(0, len(scores) + SAMPLE_SIZE, SAMPLE_SIZE))
        samples = map(slice, cuts[:-1], cuts[1:])
        return {
            "value": number(auc(values, labels)),
            "low": number(low),
            "high": number(high),
            "samples": [number(auc(values[sample], labels[sample])) for sample in samples],
            "scored": len(entries),
        }


def _resampled_auc(scores: Floats, labels: Bools, sources: Ints, counts: Floats) -> Floats:
    """`auc` of rising scores, where an entry weighs the product of its two sources' counts.

    `counts` has a column for each resample. Writing out the weights would take ten times as long.
    """
    sums = np.zeros((5, counts.shape[1]))
    tied, positives, negatives, wins = sums[:2], sums[2], sums[3], sums[4]
    for n in range(len(scores)):
        own, first, second = tied[int(labels[n])], counts[sources[n, 0]], counts[sources[n, 1]]
        for k in range(len(own)):
            own[k] += first[k] * second[k]
        if n + 1 == len(scores) or scores[n + 1] != scores[n]:
            for k in range(len(own)):
                wins[k] += tied[1, k] * (negatives[k] + tied[0, k] / 2)
                negatives[k] += tied[0, k]
                positives[k] += tied[1, k]
                tied[0, k] = tied[1, k] = 0
    return wins / (positives * negatives)
