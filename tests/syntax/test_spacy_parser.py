import pytest

from ccds_spark.errors import CcdsError, Unscorable
from ccds_spark.syntax.parsers import load_parser
from ccds_spark.syntax.trees import MAX_TREE_TOKENS

spacy = pytest.importorskip("spacy")

# Each token is form/tag/fine tag/label/head, as spaCy's English pipelines give them.
CASES = {
    "Dogs/NOUN/NNS/nsubj/1 ran/VERB/VBD/ROOT/1 out/ADP/IN/prep/1 of/ADP/IN/prep/2"
    " boxes/NOUN/NNS/pobj/3 of/ADP/IN/prep/4 wood/NOUN/NN/pobj/5": (
        "(nsubj Dogs) ran (obl (case out) (case of) boxes (nmod (case of) wood))"
    ),
    "Ann/PROPN/NNP/nsubj/1 is/AUX/VBZ/ROOT/1 not/PART/RB/neg/1 tall/ADJ/JJ/acomp/1": (
        "(nsubj Ann) (cop is) (advmod not) tall"
    ),
    "Bo/PROPN/NNP/nsubj/1 is/AUX/VBZ/ROOT/1 in/ADP/IN/prep/1 Rome/PROPN/NNP/pobj/2": (
        "(nsubj Bo) (cop is) (case in) Rome"
    ),
    "There/PRON/EX/expl/1 are/VERB/VBP/ROOT/1 cats/NOUN/NNS/attr/1 dogs/NOUN/NNS/conj/2"
    " and/CCONJ/CC/cc/3 mice/NOUN/NNS/conj/3": (
        "(expl There) are (nsubj cats (conj dogs) (conj (cc and) mice))"
    ),
    "It/PRON/PRP/nsubjpass/2 was/AUX/VBD/auxpass/2 seen/VERB/VBN/ROOT/2 by/ADP/IN/agent/2"
    " us/PRON/PRP/pobj/3 without/ADP/IN/prep/2 looking/VERB/VBG/pcomp/5": (
        "(nsubj:pass It) (aux:pass was) seen (obl:agent (case by) us)"
        " (advcl (mark without) looking)"
    ),
    "We/PRON/PRP/nsubj/1 want/VERB/VBP/ROOT/1 him/PRON/PRP/nsubj/4 to/PART/TO/aux/4"
    " go/VERB/VB/ccomp/1": "(nsubj We) want (obj him) (xcomp (mark to) go)",
}
TOKENS = {
    " ".join(token.split("/")[0] for token in case.split()): [t.split("/") for t in case.split()]
    for case in CASES
}


@spacy.Language.factory("trees_by_table")
class TableParser:
    labels = ("pobj",)

    def __init__(self, nlp, name):
        pass

    def __call__(self, doc):
        run_on = [(token.text, "X", "XX", "dep", 0) for token in doc]
        forms, tags, fine, labels, heads = map(
            list, zip(*TOKENS.get(doc.text, run_on), strict=True)
        )
        heads = list(map(int, heads))
        return spacy.tokens.Doc(doc.vocab, forms, pos=tags, tags=fine, deps=labels, heads=heads)


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("pipeline")
    nlp.add_pipe("trees_by_table", name="parser")
    nlp.to_disk(folder)
    return load_parser(f"spacy:{folder}")


def test_trees_become_universal(parse):
    assert [str(tree) for [tree] in parse(list(TOKENS))] == list(CASES.values())


def test_empty_and_long_texts(parse):
    empty, long = parse(["", "dog " * (MAX_TREE_TOKENS + 1)])
    assert empty == []
    assert isinstance(long, Unscorable)


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(CcdsError, match="use a pipeline with a parser"):
        load_parser(f"spacy:{tmp_path}")(["Dogs bark"])


def test_an_unknown_name_is_refused():
    with pytest.raises(CcdsError, match="use 'fast', or 'spacy:'"):
        load_parser("stanza")
