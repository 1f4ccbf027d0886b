"""Whether a noun is made from a verb, by its spelling."""

import re

_VERB_ENDING = re.compile(r"(?<=...)(ate|de|e|d|t|y)$")
_ACTION_ENDING = re.compile(r"(e|d|t|y|ic)?(ation|ition|ion|sion|ssion|ment|ance|ence|al)")


def names_action(noun: str, verb: str) -> bool:
    """As *decision* does for *decide*.

    >>> names_action("announcement", "announce"), names_action("decimal", "decide")
    (True, False)
    """
    root = _VERB_ENDING.sub("", verb)
    return noun.startswith(root) and bool(_ACTION_ENDING.fullmatch(noun, len(root)))


def names_doer(noun: str, verb: str) -> bool:
    """As *owner* does for *own*.

    >>> [names_doer(*pair) for pair in [("winner", "win"), ("creator", "create"), ("own", "own")]]
    [True, True, False]
    """
    roots = verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"
    return noun.endswith(("er", "or")) and noun[:-2] in roots
