import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ccds_spark.errors import CcdsError
from ccds_spark.syntax.dependencies import arcs_from_dependencies
from tests.corpus.samples import arcs, write

# Each token is lemma/tag/head/relation.
TREES = {
    "dog/NN/2/nsubj chase/VBD/0/root cat/NN/2/dobj": "chase subject dog, chase object cat",
    "she/PRP/2/nsubj give/VBD/0/root cat/NN/2/iobj it/PRP/2/obj": "",
    "dog/NN/3/nsubj be/VBZ/3/cop big/JJ/0/root": "",
    "cat/NN/3/nsubj:pass be/VBD/3/aux:pass chase/VBN/0/root": "chase object cat",
    "cat/NN/3/nsubjpass be/VBD/3/auxpass catch/VBN/0/ROOT and/CC/3/cc feed/VBN/3/conj": (
        "catch object cat, feed object cat"
    ),
    "cat/NN/3/nsubjpass be/VBD/3/auxpass feed/VBN/0/ROOT will/MD/5/aux purr/VB/3/conj": (
        "feed object cat, purr subject cat"
    ),
    "cat/NN/2/nsubj run/VBD/0/root be/VBD/4/aux:pass catch/VBN/2/conj": (
        "run subject cat, catch object cat"
    ),
    "cat/NN/2/nsubj run/VBD/0/root dog/NN/4/nsubj bark/VBD/2/conj growl/VBD/4/conj": (
        "run subject cat, bark subject dog, growl subject dog"
    ),
    "eat/VB/0/ROOT egg/NN/1/dobj ham/NN/2/conj jam/NN/3/conj": (
        "eat object egg, eat object ham, eat object jam"
    ),
    "big/JJ/4/amod and/CC/3/cc red/JJ/1/conj car/NN/0/root": "big modified car, red modified car",
    "dog/NN/0/root that/WDT/3/nsubj bark/VBD/1/acl:relcl bite/VBD/3/conj": (
        "bark subject dog, bite subject dog"
    ),
    "book/NN/0/root which/WDT/4/dobj Ann/NNP/4/nsubj read/VBD/1/rcmod": (
        "read object book, read subject ann"
    ),
    "book/NN/0/root she/PRP/3/nsubj read/VBD/1/relcl": "read object book",
    "day/NN/0/root she/PRP/3/nsubj leave/VBD/1/relcl": "",
    "town/NN/0/root where/WRB/4/advmod she/PRP/4/nsubj live/VBD/1/relcl": "",
    "land/NN/0/root poor/JJ/1/nmod": "",
    # ukWaC
    "dog/NN/2/SBJ may/MD/0/ROOT have/VH/2/VC eat/VVN/3/VC red/JJ/6/NMOD meat/NN/4/OBJ": (
        "eat subject dog, eat object meat, red modified meat"
    ),
    "meat/NN/2/SBJ have/VHZ/0/ROOT be/VBN/2/VC eat/VVN/3/VC": "eat object meat",
    "dog/NN/2/SBJ be/VBZ/0/ROOT eat/VVG/2/VC": "eat subject dog",
    "dog/NN/0/ROOT that/WDT/3/SBJ be/VBD/1/NMOD feed/VVN/3/VC": "feed object dog",
    "Ann/NP/2/SBJ say/VVD/0/ROOT dog/NN/5/SBJ cat/NN/3/COORD play/VVP/2/OBJ": (
        "say subject ann, play subject dog, play subject cat"
    ),
}


@pytest.mark.parametrize("tree", TREES)
def test_arguments(tmp_path, tree):
    tokens = enumerate((token.split("/") for token in tree.split()), 1)
    rows = [f"{w}\t{w}\t{tag}\t{i}\t{head}\t{label}\n" for i, (w, tag, head, label) in tokens]
    path = write(tmp_path / "a.vert", 2 * f"<s>\n{''.join(rows)}</s>\n")
    assert ", ".join(arcs(path)) == ", ".join([TREES[tree]] * 2).strip(", ")


WORDS = ["a/NOUN", "b/VERB", "c/ADJ", "be/AUX", "who/PRON"]
LABELS = ["nsubj", "nsubjpass", "obj", "conj", "VC", "amod", "NMOD", "relcl", "auxpass"]
TOKEN = st.tuples(st.sampled_from(range(5)), st.integers(-1, 19), st.sampled_from(LABELS))


@given(st.lists(TOKEN, min_size=20, max_size=20))
def test_any_graph_gives_ordered_arcs_inside_sentences(rows):
    tokens, heads, labels = map(np.array, zip(*rows, strict=True))
    encoded = pa.array(labels).dictionary_encode()
    found = arcs_from_dependencies(pa.array(WORDS), tokens, np.array([0, 10, 20]), heads, encoded)
    assert (found.predicates // 10 == found.nouns // 10).all()
    assert (np.diff(found.predicates) >= 0).all()
    assert set(tokens[found.nouns]) <= {0}
    assert set(tokens[found.predicates]) <= {1, 2}


def conll(tmp_path, name, tree):
    tokens = enumerate((token.split("/") for token in tree.split()), 1)
    rows = [
        f"{i}\t{w}\t{w}\t{t}\t_\t_\t{head}\t{label}\t_\t_\n" for i, (w, t, head, label) in tokens
    ]
    return write(tmp_path / name, "".join(rows))


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "hund/NOUN/2/sb jagen/VERB/0/ROOT alt/ADJ/4/nk maus/NOUN/2/oa und/CCONJ/4/cd "
            "vogel/NOUN/5/cj",
            "jagen subject hund, jagen object maus, jagen object vogel, alt modified maus",
        ),
        (
            "hund/NOUN/2/SB haben/AUX/0/-- maus/NOUN/4/OA jagen/VERB/2/OC",
            "jagen subject hund, jagen object maus",
        ),
        ("dog/NOUN/2/SUB chase/VERB/0/ROOT cat/NOUN/2/OBJ", "chase subject dog, chase object cat"),
        ("maus/NOUN/2/sb werden/AUX/0/ROOT jagen/VERB/2/oc", "jagen object maus"),
        ("hund/NOUN/0/ROOT der/PRON/3/sb bellen/VERB/1/rc", "bellen subject hund"),
        ("dog/NOUN/2/nsubj run/VERB/0/root oh/INTJ/2/odd park/NOUN/2/prep_in", "run subject dog"),
    ],
)
def test_other_relation_names(tmp_path, tree, expected):
    assert ", ".join(arcs(conll(tmp_path, "a.conllu", tree))) == expected


def test_unknown_relation_names_are_listed_with_their_file(tmp_path):
    good = conll(tmp_path, "a.conllu", "dog/NOUN/2/nsubj run/VERB/0/root")
    write(good, (good.read_text() + "\n") * 100)
    conll(tmp_path, "b.conllu", "hond/NOUN/2/su zien/VERB/0/top kat/NOUN/2/obj1")
    with pytest.raises(CcdsError, match=r"b\.conllu: unknown relation names.*'obj1', 'su';"):
        arcs(tmp_path)
