"""The annotators, by the name that `ingest.annotator` gives."""

import hashlib
from functools import cache
from importlib.resources import files

from ccds_spark.syntax import spacy_annotator
from ccds_spark.syntax.sentences import Annotator

_FAST_REVISION = 1
"""Raise this when a change to the code in `english/` changes its results."""


@cache
def load_annotator(name: str) -> Annotator:
    """The annotator `fast` or `spacy:PIPELINE`, loaded once in each process."""
    if name != "fast":
        return spacy_annotator.SpacyAnnotator(spacy_annotator.pipeline_name(name))
    from ccds_spark.syntax.english.annotator import annotate  # Numba is slow to import.

    return annotate


@cache
def annotator_version(name: str) -> str:
    """A string that changes when the annotator's results do. It loads no model."""
    if name != "fast":
        return spacy_annotator.version(spacy_annotator.pipeline_name(name))
    digest = hashlib.sha256()
    for weights in "tagger.npz", "links.npz", "lemmas.tsv":
        digest.update(files("ccds_spark.syntax.english").joinpath(weights).read_bytes())
    return f"fast-{_FAST_REVISION}-{digest.hexdigest()[:12]}"
