"""Map the tag sets of annotated corpora to the coarse tags of Universal Dependencies."""

import tomllib
from importlib import resources

from ccds_spark.syntax.words import TAGS

_SETS = tomllib.loads(resources.files(__package__).joinpath("tagsets.toml").read_text("utf-8"))


def _coarse_tags(groups: dict[str, str]) -> dict[str, str]:
    return {member: tag for tag, group in groups.items() for member in group.split()}


_CLAWS5 = _coarse_tags(_SETS["claws5"])

CLAWS5 = _CLAWS5 | {f"{first}-{other}": tag for first, tag in _CLAWS5.items() for other in _CLAWS5}
"""The BNC's tags. Of a double tag, the first is the likelier."""

UNIVERSAL = {tag: tag for tag in TAGS} | {"CONJ": "CCONJ", "PRT": "PART"}

ANY = CLAWS5 | _coarse_tags(_SETS["penn_and_treetagger"]) | UNIVERSAL
"""The sets disagree only about PRP, which `BY_LEMMA` settles."""

PAST_PARTICIPLES = ["VBN", "VDN", "VHN", "VVN"]

BY_LEMMA = {
    f"{lemma}/{fine}": tag
    for fine, groups in _SETS["by_lemma"].items()
    for lemma, tag in _coarse_tags(groups).items()
}
"""Where a fine tag covers several coarse ones, the words that are the exception."""
