"""Pairs over the whole vocabulary, beside `vectorizers` on a part of the corpus."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from vectorizers import TokenCooccurrenceVectorizer

from benchmarks import sample
from benchmarks.bench import Bench, Row, require, timed
from benchmarks.sentences import sentences
from ccds_spark._util.arrow import to_numpy
from ccds_spark.spark.session import cores, session
from ccds_spark.stages.pipeline import Pipeline
from ccds_spark.store.reading import TableReader

PART_WORDS = 3_000_000  # It takes nearly 3 GB for each million.
SETTINGS = {"count.basis_size": "all", "count.triples": False}


def count_with_vectorizers(text: list[list[int]], content: list[int], window: int) -> csr_array:
    """A row and a column for each content word. It counts one way only, which halves its work."""
    vectorizer = TokenCooccurrenceVectorizer(
        token_dictionary={word: row for row, word in enumerate(content)},
        mask_string=-1,  # Other words keep their places,
        nullify_mask=True,  # but are not counted.
        window_radii=window,
        window_orientations="after",
        normalize_windows=False,
        validate_data=False,
        n_threads=cores(),
        coo_initial_memory="4 GiB",
    )
    after = vectorizer.fit_transform(text)[: len(content), : len(content)]
    return csr_array(after + after.T)


def rows(bench: Bench) -> list[Row]:
    texts, _ = sample.take(bench.corpus, PART_WORDS)
    (bench.work / "part.jsonl").write_text("".join(sample.jsonl(texts)), "utf-8")
    with session(None, {}):
        whole, part = (Pipeline(bench.work / name, SETTINGS) for name in ("whole", "part"))
        whole.ingest(bench.corpus)
        part.ingest(bench.work / "part.jsonl")
        model = part.count()  # which also warms the session
        ours, counted = timed(whole.count)

    vocabulary = model.lexicon.vocabulary
    content = np.flatnonzero(vocabulary.content)
    text = [sentence for piece in sentences(model) for sentence in piece.to_pylist()]
    count = partial(
        count_with_vectorizers, content=content.tolist(), window=model.settings.count.window
    )
    count(text[:1000])  # Its compiling is not timed.
    theirs, matrix = timed(lambda: count(text))

    table = TableReader(model.root, "pairs", model.snapshot.files("pairs")).all()
    *words, counts = map(to_numpy, table.columns)
    expected = csr_array((counts, tuple(content.searchsorted(words))), matrix.shape)
    require((expected != matrix).nnz == 0, "the pair counts differ")

    sizes = [each.snapshot.stages["ingest"].facts["tokens"] / 1e6 for each in (counted, model)]
    speeds = sizes[0] / ours, sizes[1] / theirs
    return [
        (
            "Pairs over the whole vocabulary",
            f"`vectorizers`, on {sizes[1]:.1f}M tokens",
            *(f"{speed:.2f}M tokens/s" for speed in speeds),
            f"{speeds[0] / speeds[1]:.1f}",
            f"all {len(counts):,} rows of that part",
        )
    ]
