"""Map the tag sets of annotated corpora to the coarse tags of Universal Dependencies."""

from ccds_spark.syntax.words import TAGS


def _table(**groups: str) -> dict[str, str]:
    return {fine: tag for tag, group in groups.items() for fine in group.split()}


def _verbs(kinds: str, endings: list[str]) -> str:
    return " ".join(f"V{kind}{ending}" for kind in kinds for ending in endings)


# Forms of be, have and do are verbs here. `tagged` tells the auxiliaries among them.
_PENN_AND_TREETAGGER = _table(
    ADJ="JJ JJR JJS AFX",
    ADP="IN RP",
    ADV="RB RBR RBS WRB",
    AUX="MD",
    CCONJ="CC",
    DET="DT PDT WDT",
    INTJ="UH",
    NOUN="NN NNS",
    NUM="CD",
    PART="POS TO",
    PRON="PRP PRP$ PP PP$ PPZ WP WP$ WPZ EX",
    PROPN="NNP NNPS NP NPS",
    PUNCT=". , : ( ) `` '' \" -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- HYPH NFP SENT",
    SCONJ="IN/that",
    SYM="SYM $ #",
    VERB=_verbs("BDHV", ["", "D", "G", "N", "P", "Z"]) + " BES HVS",
    X="FW LS ADD GW XX",
)
_CLAWS5 = _table(
    ADJ="AJ0 AJC AJS ORD",
    ADP="PRP PRF AVP",
    ADV="AV0 AVQ",
    AUX="VM0",
    CCONJ="CJC",
    DET="AT0 DT0 DTQ",
    INTJ="ITJ",
    NOUN="NN0 NN1 NN2",
    NUM="CRD",
    PART="POS TO0 XX0",
    PRON="PNI PNP PNQ PNX DPS EX0",
    PROPN="NP0",
    PUNCT="PUL PUN PUQ PUR",
    SCONJ="CJS CJT",
    SYM="ZZ0",
    VERB=_verbs("BDHV", ["B", "D", "G", "I", "N", "Z"]),
    X="UNC",
)

CLAWS5 = _CLAWS5 | {f"{first}-{other}": tag for first, tag in _CLAWS5.items() for other in _CLAWS5}
"""The BNC's tags. Of a double tag, the first is the likelier."""

UNIVERSAL = {tag: tag for tag in TAGS} | {"CONJ": "CCONJ", "PRT": "PART"}

ANY = CLAWS5 | _PENN_AND_TREETAGGER | UNIVERSAL
"""The sets disagree only about PRP, which `BY_LEMMA` settles."""

PAST_PARTICIPLES = _verbs("BDHV", ["N"]).split()

BY_LEMMA = {
    f"{lemma}/{fine}": tag
    for fine, tag, lemmas in [
        ("RB", "PART", "not n't"),
        ("IN", "SCONJ", "although because if that though unless whereas whether while whilst"),
        ("WDT", "PRON", "that"),
        ("PRP", "ADP", "about above across after against along among around as at before behind"),
        ("PRP", "ADP", "below between beyond by despite down during for from in into like near"),
        ("PRP", "ADP", "off on onto out over per since through throughout to toward towards under"),
        ("PRP", "ADP", "until up upon via with within without"),
    ]
    for lemma in lemmas.split()
}
"""Where a fine tag covers several coarse ones, the words that are the exception."""
