"""A proof in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ccds_spark.errors import Reason
from ccds_spark.inference import edits
from ccds_spark.inference.edits import Edit
from ccds_spark.inference.forms import Form, Link, Term, spell
from ccds_spark.inference.weighing import Weighed
from ccds_spark.relations.word_relations import WordRelations
from ccds_spark.syntax.words import split

_TENSED = (edits.TENSE, edits.FUTURE, edits.UNFINISHED)

# Where the two sentences have changed places, some rules read the other way round.
_SWAPPED = {
    edits.DROPPED: "a detail more",
    edits.WEAKER_QUANTIFIER: "a stronger quantifier",
    edits.ALTERNATIVE: "an alternative less",
    edits.ADDED: "a phrase that cannot be dropped here",
    edits.ADDED_MODIFIER: "a detail that cannot be dropped here",
    edits.NUMBER: "a singular for a plural",
}


@dataclass(frozen=True)
class Step:
    """One edit on the way from the premise to the hypothesis."""

    edit: Literal["substitute", "delete", "insert", "use", "deny"]
    premise: str | None  # the words that go
    hypothesis: str | None  # the words that come
    polarity: str  # "upward", "downward" or "flat"
    operator: str | None  # the word that set the polarity, if any did
    probability: float  # that this step holds
    reason: str
    relation: str | None = None  # from the premise's word to the hypothesis's

    def __str__(self) -> str:
        if self.edit == "substitute":
            return f"{self.premise} -> {self.hypothesis}"
        return f'{self.edit} "{self.premise or self.hypothesis}"'


def worded(steps: list[Weighed], relations: WordRelations) -> Iterator[Step]:
    """The product of the steps' probabilities is the proof's. Mere bookkeeping is left out."""
    kept = {id(edit.have) for edit, _ in steps if edit.rule is edits.KEPT}
    shown = set()
    for edit, probability in steps:
        if edit.rule is edits.KEPT or (edit.rule is edits.DROPPED and id(edit.have) in kept):
            continue
        step = _step(edit, probability, relations)
        if step not in shown or probability < 1:
            shown.add(step)
            yield step


def _step(edit: Edit, probability: float, relations: WordRelations) -> Step:
    rule, have, want, at = edit
    old, new = (_text(side, rule in _TENSED) for side in (have, want))
    if at.is_swapped:
        old, new = new, old
    kind: Literal["substitute", "delete", "insert", "use", "deny"]
    kind = "substitute" if old and new else "delete" if old else "insert"
    if rule is edits.ASSERTED or rule is edits.DENIED:
        kind = "use" if rule is edits.ASSERTED else "deny"
    reason, label = rule.description, None
    if at.is_swapped:
        reason = _SWAPPED.get(rule, reason)
    if words := edit.words:
        [relation] = relations.relate([(words[1], words[0]) if at.is_swapped else words])
        if isinstance(relation, Reason):
            reason = str(relation)
        else:
            label = str(relation.label)
            if rule is not edits.CONTRARY:  # That rule overrules the words' relation.
                reason = label if rule is edits.WORD else f"{label}; {reason}"
    operator = at.operator or None
    return Step(kind, old, new, at.polarity.value, operator, probability, reason, label)


def _text(side: Form | Link | str | None, with_tense: bool) -> str | None:
    if side is None or isinstance(side, str):
        return side and split(side)[0].replace("_", " ")
    if with_tense and isinstance(side, Term):
        return f"{spell(side)} ({side.tense or 'no tense'})"
    return spell(side)
