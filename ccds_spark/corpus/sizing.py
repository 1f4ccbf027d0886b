"""About how many tokens some files hold, before they are read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ccds_spark.corpus.archives import TAR, ZIP
from ccds_spark.corpus.batches import tokens_per_character
from ccds_spark.corpus.detection import UNREAD
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Source, text_bytes


def most_tokens(sources: Iterable[Source]) -> int:
    """An upper estimate, which takes every file for plain text with short words."""
    return int(sum(map(text_bytes, sources)) / 4)


def sampled_tokens(files: Iterable[tuple[Source, IngestSettings]]) -> int:
    """An estimate from the start of the largest file of each format."""
    groups = defaultdict(list)
    for source, how in files:
        # These may be mostly other columns or files.
        if source.format not in ("parquet", "csv", "tsv", ZIP, TAR, UNREAD):
            groups[source.format, replace(how, annotator=IngestSettings.annotator)].append(source)
    return sum(
        int(tokens_per_character(max(sources, key=text_bytes), how) * sum(map(text_bytes, sources)))
        for (_, how), sources in groups.items()
    )
