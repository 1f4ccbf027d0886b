"""CoNLL-U with its fine tags and features, as columns. Training and scoring share this."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccds_spark._util.arrays import Bools, Ints
from ccds_spark._util.strings import mask
from ccds_spark.syntax.dependencies import arcs_from_dependencies
from ccds_spark.syntax.english.spelling import normalise
from ccds_spark.syntax.english.tokens import Tokens
from ccds_spark.syntax.sentences import Arcs

_COLUMNS = {"form": 1, "lemma": 2, "tag": 3, "fine": 4, "features": 5, "label": 7}


@dataclass(frozen=True)
class Treebank:
    table: pa.Table  # a row for each token: `_COLUMNS`, `number` in its sentence, and `head`

    @staticmethod
    def read(path: Path) -> "Treebank":
        text = normalise(pa.input_stream(path).read().decode())
        lines = pc.split_pattern(pa.array([text]), "\n").values
        fields = pc.split_pattern(lines.filter(pc.match_substring_regex(lines, r"^\d+\t")), "\t")
        columns = {name: pc.list_element(fields, i) for name, i in _COLUMNS.items()}
        columns["lemma"] = pc.utf8_lower(columns["lemma"])
        columns["number"] = pc.list_element(fields, 0).cast(pa.int32())
        columns["head"] = pc.list_element(fields, 6).cast(pa.int32())
        return Treebank(pa.table(columns))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> pa.Array:
        return self.table[column].combine_chunks()

    def __add__(self, other: "Treebank") -> "Treebank":
        return Treebank(pa.concat_tables([self.table, other.table]))

    def replace(self, column: str, values: pa.Array) -> "Treebank":
        return Treebank(
            self.table.set_column(self.table.column_names.index(column), column, values)
        )

    def is_in(self, column: str, values: str) -> Bools:
        return mask(pc.is_in(self[column], pa.array(values.split())))

    def offsets(self) -> Ints:
        return np.append(np.flatnonzero(self["number"].to_numpy() == 1), len(self))

    def heads(self) -> Ints:
        head = self["head"].to_numpy()
        return np.where(head == 0, -1, np.arange(len(self)) + head - self["number"].to_numpy())

    def tokens(self) -> Tokens:
        offsets = self.offsets()
        return Tokens(self["form"].dictionary_encode(), offsets, np.arange(len(offsets) - 1))

    def basic_arcs(self) -> Arcs:
        """The tree's own links from verbs to nouns. The subject of a passive is an object."""
        heads = self.heads()
        subjects = self.is_in("label", "nsubj")
        objects = self.is_in("label", "obj dobj nsubj:pass nsubjpass")
        linked = self.is_in("tag", "NOUN PROPN") & self.is_in("tag", "VERB")[heads]
        nouns = np.flatnonzero(linked & (subjects | objects))
        return Arcs(heads[nouns], nouns, objects[nouns].astype(np.int8))

    def arcs(self) -> Arcs:
        """The arcs that ingesting this treebank would give."""
        words = pc.binary_join_element_wise(self["lemma"], self["tag"], "/").dictionary_encode()
        tokens, labels = words.indices.to_numpy(), self["label"].dictionary_encode()
        return arcs_from_dependencies(
            words.dictionary, tokens, self.offsets(), self.heads(), labels
        )
