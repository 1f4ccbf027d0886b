"""Trees from any spaCy pipeline that has a parser."""

from collections.abc import Sequence
from typing import Any

from ccds_spark.errors import CcdsError, Unscorable
from ccds_spark.syntax.spacy_annotator import SpacyAnnotator, pieces, pipeline_name
from ccds_spark.syntax.trees import MAX_TREE_TOKENS, Tree, too_long
from ccds_spark.syntax.universal import from_clear, projectivise
from ccds_spark.syntax.words import TAGS


class SpacyParser:
    """Tokens, tags and lemmas are the pipeline's own, as in a store that it annotated."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._nlp = SpacyAnnotator(pipeline_name(name)).nlp
        # English pipelines use the ClearNLP scheme, and most others Universal Dependencies.
        self._is_clear = any("pobj" in labels for labels in self._nlp.pipe_labels.values())

    def __call__(self, texts: Sequence[str]) -> list[list[Tree] | Unscorable]:
        return list(map(self._parse, texts))

    def _parse(self, text: str) -> list[Tree] | Unscorable:
        sentences: list[Any] = []
        for doc in self._nlp.pipe(pieces(text)):
            if not doc.has_annotation("DEP"):
                raise CcdsError(f"{self._name!r} gives no trees: use a pipeline with a parser")
            sentences += doc.sents
        if any(len(sentence) > MAX_TREE_TOKENS for sentence in sentences):
            return too_long()
        return list(map(self._tree, sentences))

    def _tree(self, sentence: Any) -> Tree:
        tree = Tree(
            [token.text for token in sentence],
            ["_".join((token.lemma_ or token.text).lower().split()) for token in sentence],
            [token.pos_ if token.pos_ in TAGS else "X" for token in sentence],
            [token.tag_ for token in sentence],
            [-1 if token.head == token else token.head.i - sentence.start for token in sentence],
            [token.dep_.lower() for token in sentence],
        )
        if self._is_clear:
            tree = from_clear(tree)
        return tree._replace(heads=projectivise(tree.heads))
