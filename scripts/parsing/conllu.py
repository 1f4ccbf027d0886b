"""CoNLL-U files as trees."""

from pathlib import Path

from annotator.treebank import Treebank

from ccds_spark.syntax.trees import Tree


def read_trees(path: Path) -> list[Tree]:
    treebank = Treebank.read(path)
    forms, lemmas, tags, fine_tags, labels = (
        treebank[name].to_pylist() for name in ("form", "lemma", "tag", "fine", "label")
    )
    labels = [label.lower() for label in labels]
    heads = (treebank["head"].to_numpy() - 1).tolist()
    offsets = treebank.offsets().tolist()
    return [
        Tree(forms[span], lemmas[span], tags[span], fine_tags[span], heads[span], labels[span])
        for span in map(slice, offsets, offsets[1:])
    ]
