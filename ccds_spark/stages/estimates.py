"""About how much disk and memory counting and building will take.

The bytes for each row and occurrence were measured on 100M words.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ccds_spark._util.arrays import Ints
from ccds_spark.counting.counter import bucket_capacity
from ccds_spark.counting.forecast import Forecast, typical_frequencies
from ccds_spark.counting.settings import CountSettings
from ccds_spark.lexicon.settings import DensitySettings, SpaceSettings
from ccds_spark.store.tokens import CHUNK_TOKENS

_MOVE = "set spark.local.dir to a folder with more free space"


class Estimate(NamedTuple):
    where: Literal["store", "shuffle", "driver", "task"]  # two disks, and two memories
    size: float  # in bytes
    what: str
    advice: str


class Extent(NamedTuple):
    """The size of a corpus, as word frequencies."""

    targets: Ints
    # The rest describe the text that is still to be counted.
    counted: Ints
    basis: Ints
    tokens: int  # without punctuation
    sentences: int

    @classmethod
    def typical(cls, tokens: int, count: CountSettings) -> "Extent":
        """So many tokens of English. The user's own words are taken to be rare."""
        content = typical_frequencies(tokens)
        basis = content[: None if count.basis_size == "all" else count.basis_size]
        return cls(
            content[-len(count.targets) :]
            if count.targets
            else content[content >= count.min_count],
            content,
            content[-len(count.basis) :] if count.basis else basis,
            tokens - tokens // 7,
            tokens // 25,
        )


def to_count(extent: Extent, count: CountSettings) -> Iterator[Estimate]:
    if not extent.counted.any():
        return
    forecast = Forecast(extent.basis, extent.tokens, extent.sentences, count.window)
    widths = (2, 3) if count.triples else (2,)

    def rows(frequencies: Ints, pieces: float = 1) -> float:
        return pieces * sum(forecast.rows(frequencies / pieces, width) for width in widths)

    advice = "lower count.window or count.basis_size"
    advice += ", or set count.triples=false" if count.triples else ""
    total, most = rows(extent.counted), rows(extent.counted.max(keepdims=True))
    yield Estimate("store", 2.2 * total, f"about {total / 1e6:,.0f}M rows of counts", advice)
    yield Estimate("task", 60 * most, "the commonest word's counts", advice)
    # Most words travel as windows, and the commonest as the counts of each chunk of text.
    hot = extent.counted > bucket_capacity(count)
    windows = extent.counted[~hot].sum() * (4 + 2 * forecast.contexts)
    sums = 16 * rows(extent.counted[hot], max(1, extent.tokens / CHUNK_TOKENS))
    yield Estimate("shuffle", windows + sums, "the shuffle of the counts", f"{advice}; or {_MOVE}")


def to_fit(words: int, contexts: int, space: SpaceSettings) -> Estimate:
    """The weights, and either their tiles for NMF or the workspace of an eigendecomposition."""
    extra = 2 * words * contexts if space.reduction == "nmf" else 40 * contexts**2
    what = f"fitting {space.reduction.upper()} to {words:,} words over {contexts:,} contexts"
    return Estimate(
        "driver", 4 * words * contexts + extra, what, "lower count.basis_size or space.fit_words"
    )


def to_build(extent: Extent, space: SpaceSettings) -> Iterator[Estimate]:
    size = min(space.dimensions, len(extent.targets), len(extent.basis))
    vectors, what = 4 * len(extent.targets) * size, f"{len(extent.targets):,} vectors"
    advice = "raise count.min_count, or lower space.dimensions"
    yield Estimate("store", vectors, what, advice)
    yield Estimate("task", 2 * vectors, what, advice)
    codes = (2 if len(extent.targets) < 1 << 16 else 4) * float(extent.targets.sum())
    yield Estimate("store", codes, "the sentences' contexts", "free some space")


def to_store(extent: Extent, space: SpaceSettings, density: DensitySettings) -> Estimate:
    size = min(space.dimensions, len(extent.targets), len(extent.basis))
    stored = density.stored(extent.targets)
    advice = "lower density.stored_words or space.dimensions"
    return Estimate("store", stored * 2 * size * (size + 1), f"{stored:,} density matrices", advice)
