"""One spelling for text that reads the same."""

import re
import unicodedata

_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ´`", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
    "…": "...",
}
# Control characters other than white space, the soft hyphen, joiners and direction marks.
_INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_ODD = re.compile(f"[{''.join(_PLAIN)}{_INVISIBLE}]")


def normalise(text: str) -> str:
    """Straighten quotes, compose accents and drop invisible characters.

    >>> normalise("“It’s ﬁne”")
    '"It\\'s fine"'
    """
    return unicodedata.normalize("NFC", _ODD.sub(lambda odd: _PLAIN.get(odd[0], ""), text))
