"""The one door to word relations: outside knowledge where it speaks, and otherwise the corpus."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ccds_spark.errors import Reason, Unscorable
from ccds_spark.relations import affixes, classifier
from ccds_spark.relations.classifier import Comparison
from ccds_spark.relations.evidence import WordEvidence, explain
from ccds_spark.relations.heads import UNSEEN_COMPOUND, called_by_head, head_of
from ccds_spark.relations.knowledge import Knowledge
from ccds_spark.relations.labels import Label, WordRelation, believed, certainly
from ccds_spark.relations.network import Network, shipped
from ccds_spark.relations.profiles import Profiles

KNOWLEDGE = 0.9
"""How far outside knowledge is believed. The rest goes by the corpus, which so breaks its ties."""

_REMEMBERED = 200_000  # pairs

# If x is a kind of h, then for each relation from h to y, the one that follows from x to y.
_THROUGH_HEAD = np.eye(len(Label))
_THROUGH_HEAD[Label.SYNONYM] = certainly(Label.HYPERNYM)
_THROUGH_HEAD[Label.HYPONYM] = certainly(Label.UNRELATED)

Outcome = WordRelation | Reason
Words = tuple[str, str]


class WordRelations:
    """Words are tagged, and a compound's are joined by underscores: `hot_dog/NOUN`.

    Of two sources of knowledge, the first decides. The profiles are read when first needed.
    """

    def __init__(
        self,
        profiles: Callable[[], Profiles],
        network: Network | None = None,
        knowledge: Sequence[Knowledge] = (),
    ) -> None:
        self._profiles, self._network, self.knowledge = profiles, network, knowledge
        self._found: dict[Words, Outcome] = {}

    @cached_property
    def profiles(self) -> Profiles:
        return self._profiles()

    @property
    def network(self) -> Network:
        return self._network or shipped()

    def knows(self, word: str) -> bool:
        """Whether a word or a compound has evidence of its own."""
        return self.profiles.find(word) is not None or any(k.knows(word) for k in self.knowledge)

    def relate(self, pairs: Sequence[Words]) -> list[Outcome]:
        """How each x relates to its y, or why that is not known. Large batches are far quicker."""
        if len(self._found) > _REMEMBERED:
            self._found = {}
        found = self._found
        # Each pair is worked out one way round, so that its converse agrees, and is free.
        new = list(dict.fromkeys((min(pair), max(pair)) for pair in pairs if pair not in found))
        for (x, y), relation in zip(new, self._work_out(new), strict=True):
            found[y, x] = relation if isinstance(relation, Reason) else relation.reversed()
            found[x, y] = relation
        return [found[pair] for pair in pairs]

    def explain(self, x: str, y: str) -> WordEvidence:
        """The relation, with the evidence for it. Raises `Unscorable` if a word is unknown."""
        [relation] = self.relate([(x, y)])
        if isinstance(relation, Reason):
            raise Unscorable(relation)
        return explain(self.profiles, self.network, x, y, relation)

    def _work_out(self, pairs: list[Words]) -> list[Outcome]:
        if not pairs:
            return []
        found = self._by_own_evidence(pairs)
        for row, each in enumerate(found):
            if isinstance(each, WordRelation) and each.source == "corpus":
                found[row] = called_by_head(self.profiles, each)
        return self._inherit(pairs, found)

    def _by_own_evidence(self, pairs: list[Words]) -> list[Outcome]:
        steps = [self._first_step(x, y) for x, y in pairs]
        comparisons = [step for step in steps if isinstance(step, Comparison)]
        classified = iter(classifier.classify(self.profiles, self.network, comparisons))
        found = [next(classified) if isinstance(step, Comparison) else step for step in steps]
        if not self.knowledge:
            return found
        return [self._with_knowledge(*pair, own) for pair, own in zip(pairs, found, strict=True)]

    def _first_step(self, x: str, y: str) -> WordRelation | Comparison | Reason:
        if x == y:
            return WordRelation(x, y, certainly(Label.SYNONYM), source="spelling")
        if "_" in x and affixes.differ_by_opposite_particles(x, y):
            # Most such pairs are opposites, though "burn up" and "burn down" are not.
            return WordRelation(x, y, believed(certainly(Label.ANTONYM), 0.7), source="spelling")
        comparison = classifier.compare(self.profiles, x, y)
        if isinstance(comparison, Comparison) and comparison.x == comparison.y:  # under two tags
            return WordRelation(x, y, believed(certainly(Label.SYNONYM), 0.9), source="spelling")
        return comparison

    def _with_knowledge(self, x: str, y: str, own: Outcome) -> Outcome:
        """What the first source that speaks makes of the corpus's own answer."""
        for source in self.knowledge if x != y else ():
            if (stated := source.relate(x, y)) is not None:
                rest = certainly(Label.UNRELATED) if isinstance(own, Reason) else own.probabilities
                blend = KNOWLEDGE * stated + (1 - KNOWLEDGE) * rest
                return WordRelation(x, y, blend, source=source.name)
        for source in self.knowledge if isinstance(own, Reason) else ():
            if source.knows(x) and source.knows(y):
                return WordRelation(x, y, certainly(Label.UNRELATED), True, source.name)
        return own

    def _inherit(self, pairs: list[Words], found: list[Outcome]) -> list[Outcome]:
        """A compound entails what its head does, as far as it is of the head's usual kind."""
        routes = []
        for row, (pair, direct) in enumerate(zip(pairs, found, strict=True)):
            decided = isinstance(direct, WordRelation) and direct.source != "corpus"
            orders = pair, pair[::-1]
            decided |= any(head_of(word) == other and self.knows(word) for word, other in orders)
            for word, other in () if decided else orders:
                if head := head_of(word):
                    routes.append((row, word, head, other))
        compounds = dict.fromkeys((word, head) for _, word, head, _ in routes)
        known = [(word, head) for word, head in compounds if self.knows(word)]
        kinds = dict(zip(known, self._by_own_evidence(known), strict=True))
        onward = self.relate([(head, other) for _, _, head, other in routes])

        for (row, word, head, _), step in zip(routes, onward, strict=True):
            best, kind, is_first = found[row], kinds.get((word, head)), word == pairs[row][0]
            if isinstance(step, Reason):
                found[row] = step if isinstance(best, Reason) else best
                continue
            belief = kind.entails if isinstance(kind, WordRelation) else UNSEEN_COMPOUND
            step = step._replace(probabilities=believed(step.probabilities @ _THROUGH_HEAD, belief))
            if isinstance(best, Reason) or step.entails > (
                best.entails if is_first else best.entailed
            ):
                found[row] = step if is_first else step.reversed()
        return found
