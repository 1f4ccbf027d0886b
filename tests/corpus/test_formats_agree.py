"""One annotated text in three formats, through the real pipeline."""

import pytest

from ccds_spark.stages.pipeline import Pipeline
from tests import slow
from tests.corpus import samples
from tests.stages.test_counts import counts_of

DOCS = samples.documents(seed=2, count=12)


@pytest.mark.parametrize("kind", ["conll", "bnc", "vertical"])
def test_every_annotated_format_gives_the_same_counts(spark, tmp_path, kind):
    stages = Pipeline(tmp_path / "store", {"count.min_count": 1})
    stages.ingest(samples.write(tmp_path / "corpus", samples.WRITERS[kind](DOCS)))
    sentences = [words.split() for _, words in samples.expected(DOCS)]
    pairs, triples = slow.windows(sentences, slow.commonest(sentences), 5)
    assert pairs and triples
    assert counts_of(stages.count()) == (pairs, triples)
