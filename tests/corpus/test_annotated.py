"""Corpora that bring their own annotation."""

import zipfile

import pytest

from ccds_spark.errors import CcdsError
from tests.corpus import samples
from tests.corpus.samples import arcs, lines, load, write

DOCS = samples.documents(seed=1)
ONE = {"d": samples.SENTENCES}
WORDS = [words for _, words in samples.expected(ONE)]


@pytest.mark.parametrize(
    "content",
    [
        samples.conll(ONE),
        samples.conll(ONE, lambda t: (t.treetagger, t.penn)),
        samples.conll(ONE, lambda t: (t.penn[0], t.penn)),
        samples.conll(ONE, lambda t: (t.treetagger, "_")),
        samples.vertical(ONE),
        samples.vertical(ONE, lambda t: (t.form, t.lemma, t.claws)),
        samples.vertical(ONE).replace("</s>\n</text>", "</text>\n</s>"),
        samples.vertical(ONE).replace("<s>\n", "").replace("</s>\n", ""),
        samples.bnc(ONE),
        samples.bnc(ONE).replace("><", ">\n\t<"),
        samples.bnc(ONE).replace('"', "'"),
        '<?xml version="1.0"?>\n<!DOCTYPE bncDoc SYSTEM "absent.dtd">\n' + samples.bnc(ONE),
    ],
    ids=range(12),
)
def test_one_text_reads_the_same_in_every_format(tmp_path, content):
    path = write(tmp_path / "corpus", content)
    assert load(path) == samples.expected(ONE)
    assert {"old modified dog", "chase subject dog", "chase object cat"} <= set(arcs(path))


@pytest.mark.parametrize("writer", [samples.conll, samples.vertical])
@pytest.mark.parametrize("ending", ["\n", " \n"])
def test_documents_keep_their_ids_across_blocks(tmp_path, writer, ending):
    with samples.small_blocks():
        found = load(write(tmp_path / "corpus", writer(DOCS).replace("\n", ending)), shares=3)
    assert sorted(found) == sorted(samples.expected(DOCS))


def test_ranges_and_empty_nodes_are_not_tokens(tmp_path):
    extra = "4-5\thaven't" + "\t_" * 8 + "\n3.1\tgone\tgo\tVERB" + "\t_" * 6 + "\n4\thave"
    assert (
        lines(write(tmp_path / "a.conllu", samples.conll(ONE).replace("4\thave", extra))) == WORDS
    )


def test_missing_lemmas_are_supplied_and_odd_ones_tidied(tmp_path):
    rows = ["Dogs\t<unknown>\tNNS", "lay\tlie|lay\tVVD", "x\tNew  York\tNP", "x\tCAFE\u0301\tNN"]
    path = write(tmp_path / "a.vert", "\n".join([*rows, "<\t<\tSYM", "#\t#\t#"]))
    assert lines(path) == ["dog/NOUN lie/VERB new_york/PROPN café/NOUN </SYM #/SYM"]


def test_a_part_of_speech_after_a_lemma_is_removed(tmp_path):
    path = write(tmp_path / "a.vert", "Dogs\tdog-n\tNNS\nType-A\ttype-a\tJJ\n3\t@card@-m\tCD")
    assert lines(path) == ["dog/NOUN type-a/ADJ 3/NUM"]


def test_column_order_is_a_setting(tmp_path):
    path = write(tmp_path / "a", samples.vertical(ONE, lambda t: (t.form, t.penn, "-", t.lemma)))
    assert lines(path, vertical_columns=("word", "tag", "_", "lemma")) == WORDS
    path = write(tmp_path / "b", samples.vertical(ONE, lambda t: (t.form, t.penn, t.lemma)))
    with pytest.raises(CcdsError, match=r"b:3: 'the' is not a .*ingest\.vertical_columns"):
        load(path)


def test_each_sentence_uses_its_tree_if_it_has_one(tmp_path):
    # The tree contradicts the word order, so the arcs show which was used.
    swapped = [{"dogs": "obj", "cats": "nsubj"}.get(t.form, t.relation) for t in ONE["d"][0]]
    parsed = [t._replace(relation=label) for t, label in zip(ONE["d"][0], swapped, strict=True)]
    unparsed = [t._replace(head="_", relation="_") for t in parsed]
    found = arcs(write(tmp_path / "a.conllu", samples.conll({"d": [unparsed, parsed]})))
    assert set(found[:3]) == {"old modified dog", "chase subject dog", "chase object cat"}
    assert set(found[3:]) == {"old modified dog", "chase object dog", "chase subject cat"}


def test_bnc_markup_inside_sentences(tmp_path):
    def w(form):
        return f'<w c5="NN1" hw="{form}" pos="SUBST">{form} </w>'

    sentence = (
        f'<mw c5="AV0">{w("a")}{w("b")}</mw><pause/><hi><corr sic="x">{w("c")}</corr></hi>'
        f'<!-- <s>{w("hidden")}</s> --><gap desc="a > b"/><w c5="UNC" hw="" pos="UNC"> </w>'
        f'<w pos="SUBST" hw="d" c5="NN1">&#100;</w>{w("e")}'
    )
    turn = f'<u who="A"><s n="1"><unclear/></s><s n="2">{sentence}</s></u>'
    path = write(tmp_path / "KB0.xml", f"<bncDoc><teiHeader/><stext>{turn}</stext></bncDoc>")
    assert load(path) == [("KB0.xml", "a/NOUN b/NOUN c/NOUN d/NOUN e/NOUN")]


@pytest.mark.parametrize("shares", [1, 3])
def test_bnc_zip(tmp_path, shares):
    with zipfile.ZipFile(tmp_path / "bnc.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("download/Doc/index.html", "<html></html>")
        archive.writestr("download/XML/bncHdr.xml", "<teiHeader/>")
        for name, sentences in DOCS.items():
            archive.writestr(f"download/Texts/A/A0/{name}.xml", samples.bnc({name: sentences}))
            archive.writestr(f"__MACOSX/download/Texts/A/A0/._{name}.xml", b"\0\5")
    assert sorted(load(tmp_path / "bnc.zip", shares=shares)) == sorted(samples.expected(DOCS))


def _row(position=1, tag="NOUN", head=0):
    return f"{position}\tdog\tdog\t{tag}\t_\t_\t{head}\troot\t_\t_\n"


LONG = '<w c5="NN1" hw="a" pos="SUBST">a</w>' * 10_001
BAD = [
    ("a.conllu", _row() + "\n1 dog dog NOUN _ _ 0 root _ _\n", ":3: expected 10 columns"),
    ("a.conllu", _row() + _row(), ":2: token 2 of the sentence is numbered '1'"),
    ("a.conllu", _row(head=2), ":1: the head '2'"),
    ("a.conllu", _row(head="x"), ":1: the head 'x'"),
    ("a.conllu", "#\n" + _row(tag="_"), ":2: '_' is not a UD"),
    ("a.conllu", "".join(map(_row, range(1, 10_002))), ":10001: .* limit of 10,000 tokens"),
    ("a.vert", "<s>\ndog\tdog\n</s>\n", ":2: expected 3 or 6 columns"),
    ("a.vert", "<s>\ndog\tdog\tNN\n", ":2: the sentence has no </s>"),
    ("a.xml", samples.bnc(ONE).replace("cats </w>", "cats "), ":2: malformed .* mismatched tag"),
    ("a.xml", samples.bnc(ONE).replace("&amp;", "&"), ":3: malformed"),
    ("a.xml", samples.bnc(ONE).replace("NP0", "NP9"), ":3: c5='NP9' is not a CLAWS5 tag"),
    ("a.xml", samples.bnc(ONE)[:-20], ":4: malformed or truncated"),
    ("a.xml", "<bncDoc>" + "<p>" * 200, ":1: .* nested deeper"),
    ("a.xml", f"<bncDoc><s>{LONG}</s></bncDoc>", ":1: .* limit of 10,000 tokens"),
    ("a.xml", '<!DOCTYPE a [<!ENTITY e "ee">]><bncDoc>&e;</bncDoc>', ":1: the entity 'e'"),
    ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "a.xml">]><bncDoc>&e;</bncDoc>', ":1: the entity"),
    ("a.xml", '<!DOCTYPE a SYSTEM "a.dtd"><bncDoc>&e;</bncDoc>', ":1: the entity 'e'"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[case[2] for case in BAD])
def test_bad_records_are_named_or_skipped(tmp_path, name, content, message):
    write(tmp_path / name, content)
    write(tmp_path / "b.xml", samples.bnc(ONE))
    write(tmp_path / "b.conllu", samples.conll(ONE))
    with pytest.raises(CcdsError, match=name + message):
        load(tmp_path)
    skipped = []
    assert [line for line in lines(tmp_path, skipped=skipped) if line != "dog/NOUN"] == 2 * WORDS
    assert len(skipped) == 1
