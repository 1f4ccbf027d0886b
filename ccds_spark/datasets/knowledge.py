"""Open the outside knowledge that `score.knowledge` names."""

from collections.abc import Sequence
from pathlib import PurePath

from ccds_spark._util import files
from ccds_spark.errors import CcdsError
from ccds_spark.relations.knowledge import Knowledge, TableKnowledge, WordNetKnowledge
from ccds_spark.relations.labels import SHOWN
from ccds_spark.relations.wordnet import WordNet
from ccds_spark.relations.wordnet_relations import WordNetRelations


def open_knowledge(locations: Sequence[str]) -> list[Knowledge]:
    """A folder or a zip is WordNet, and any other file a table. Tables come first, to decide."""
    tables = [path for path in locations if files.info(path).is_file and not path.endswith(".zip")]
    others = [WordNetKnowledge(WordNetRelations(WordNet(p))) for p in locations if p not in tables]
    return [*map(_table, tables), *others]


def _table(location: str) -> Knowledge:
    from ccds_spark.datasets.dataset import read_dataset  # Slow to import, and seldom needed.

    table = read_dataset(location)
    names = ", ".join(SHOWN)
    if table.relations is None:
        raise CcdsError(f"{location}: score.knowledge needs a column `relation`, with {names}")
    rows = list(zip(table.premises, table.hypotheses, table.relations, strict=True))
    for x, y, name in rows:
        if name not in SHOWN:
            raise CcdsError(
                f"{location}: the relation of {x!r} to {y!r} is {name!r}; choose from {names}"
            )
    return TableKnowledge(PurePath(location).name, [(x, y, SHOWN[name]) for x, y, name in rows])
