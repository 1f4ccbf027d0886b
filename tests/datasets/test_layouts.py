"""Published layouts and explicit options. The rows are made up; only their form is the field's."""

import csv
import io
import json

import pytest

from ccds_spark.datasets.dataset import read_dataset
from ccds_spark.errors import CcdsError


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        return read_dataset(tmp_path / "file", **options)

    return read


def rows_of(dataset):
    return list(zip(dataset.premises, dataset.hypotheses, dataset.labels.tolist(), strict=True))


def resaved(text, delimiter):
    """As a spreadsheet saves a TSV file again."""
    sink = io.StringIO()
    csv.writer(sink, delimiter=delimiter).writerows(row.split("\t") for row in text.splitlines())
    return "\ufeff" + sink.getvalue()


LEVY = "Kim,is in,Oslo\tKim,lives in,Oslo\tTrue\nKim,lives in,Oslo\tKim,is in,Oslo\tFalse\n"
ANT = (
    "Kim, won, the game\tKim, lost, the game\tantonym\n"
    "Kim, won, the game\tKim, played, the game\tdirectional_entailment\n"
    "Kim, played, the game\tKim, won, the game\tdirectional_non-entailment\n"
)
BLESS = "elm-n\ttree\thyper\tplant-n\nelm-n\ttree\tmero\tleaf-n\nelm-n\ttree\trandom-v\tsing-v\n"


@pytest.mark.parametrize("delimiter", "\t,;")
def test_levy_holt_has_the_hypothesis_first_and_says_so(read, delimiter):
    dataset = read(resaved(LEVY, delimiter))
    assert rows_of(dataset)[0] == ("Kim lives in Oslo", "Kim is in Oslo", True)
    assert "premise from column 2, hypothesis from column 1" in dataset.read_as
    assert read(LEVY, columns={"premise": 1, "hypothesis": 2}).premises[0] == "Kim is in Oslo"


@pytest.mark.parametrize("text", [LEVY, ANT, BLESS])
def test_added_columns_change_nothing_and_moved_ones_are_refused(read, text):
    rows = [line.split("\t") for line in text.splitlines()]
    added = "\n".join("\t".join([str(i + 2), *row, "a note"]) for i, row in enumerate(rows))
    assert rows_of(read(added)) == rows_of(read(text))
    with pytest.raises(CcdsError, match="columns in another order; give --columns"):
        read("\n".join("\t".join(reversed(row)) for row in rows))


def test_one_name_spelt_two_ways_is_one_split(read):
    text = "premise,hypothesis,fold\ncafe\u0301\xa0bar,b,test\nc,d,Test.\ne,f,test\ng,h,dev"
    assert read(text).splits == ["test", "test", "test", "dev"]
    assert read(text, rows={"fold": "TEST"}).premises == ["café bar", "c", "e"]


@pytest.mark.parametrize("text", ["Well, Kim, go.", "Kim, Lee, and Sam sang"])
def test_a_sentence_with_two_commas_is_no_triple(read, text):
    assert rows_of(read(f"{text}\tSo {text}\tTrue\n")) == [(text, f"So {text}", True)]


@pytest.mark.parametrize("delimiter", "\t,;")
def test_ant_and_bless_keep_their_labels(read, delimiter):
    ant, bless = (read(resaved(text, delimiter)) for text in (ANT, BLESS))
    assert rows_of(ant)[1] == ("Kim won the game", "Kim played the game", True)
    assert ant.classes == ["contradiction", "entailment", "neutral"]
    assert ant.kinds[0] == "antonym"
    assert rows_of(bless)[:2] == [("elm-n", "plant-n", True), ("elm-n", "leaf-n", False)]
    assert bless.relations == ["hypernym", "has-part", "unrelated"]


def test_relpron_ranks_every_clause_for_every_term(read):
    dataset = read(
        "OBJ oar_N: tool_N that rower_N pull_V\nSBJ oar_N: tool_N that move_V boat_N \n"
        "SBJ pen_N: tool_N that hold_V ink_N \n"
    )
    assert dataset.ranked and dataset.premises == ["oar/NOUN"] * 3 + ["pen/NOUN"] * 3
    assert dataset.hypotheses[3] == "tool/NOUN that rower/NOUN pull/VERB"
    assert dataset.labels.tolist() == [True, True, False, False, False, True]
    assert dataset.kinds == ["OBJ", "SBJ", "SBJ"] * 2


def test_ks2013_pools_its_judgements(read):
    dataset = read(
        "sentence_id annotator_id adj_subj subj landmark verb adj_obj obj annotator_score\n"
        "1 1 old man draw pull heavy cart 7\n1 2 old man draw pull heavy cart 4\n"
    )
    assert list(dataset.texts()) == [("old man pull heavy cart", "old man draw heavy cart", "svo")]
    assert (dataset.ratings.tolist(), dataset.labels) == ([5.5], None)


def test_hyperlex_has_relations_and_ratings(read):
    dataset = read(
        "word1\tword2\tpos\tlabel\tscore\tfold\nelm\ttree\tN\thyp-1\t5.9\ttrain\n"
        "tree\telm\tN\tr-hyp-1\t1.5\ttest\nleaf\telm\tN\tmero\t0.5\ttest\n"
    )
    assert dataset.relations == ["hypernym", "hyponym", "part-of"]
    assert (dataset.ratings.tolist(), dataset.labels) == ([5.9, 1.5, 0.5], None)
    assert dataset.splits == ["train", "test", "test"]


NLI = [
    ("neutral", '"Go, he said', "He left.", "fiction"),
    ("-", "A dog ran.", "A cat ran.", "travel"),
    ("contradiction", "It is hot.", 'It is "cold"', "fiction"),
    ("entailment", '"Yes," I said.', "I spoke.", "travel"),
]


@pytest.mark.parametrize("form", ["TSV", "JSON Lines"])
def test_nli_corpora_in_their_own_forms(read, form):
    records = [
        {"gold_label": label, "sentence1_binary_parse": f"( {p} )", "sentence1": p, "sentence2": h}
        | {"pairID": "7n", "genre": genre, "label1": "neutral", "label2": ""}
        for label, p, h, genre in NLI
    ]
    if form == "TSV":  # with no quoting, as MultiNLI has
        lines = ["\t".join(cells) for cells in (records[0], *(r.values() for r in records))]
    else:
        lines = [json.dumps(record | {"annotator_labels": ["neutral"]}) for record in records]
    dataset = read("\n".join(lines))
    found = zip(dataset.classes, dataset.premises, dataset.hypotheses, dataset.kinds, strict=True)
    assert list(found) == [NLI[0], *NLI[2:]]
    assert (dataset.labels.tolist(), dataset.left_out) == ([False, False, True], 1)
    assert "1 with no label left out" in dataset.read_as


@pytest.mark.parametrize("negative", ["neutral", "non-entailment"])  # as in MED, and in HANS
def test_a_set_with_no_contradictions_is_two_way(read, negative):
    text = f"sentence1\tsentence2\theuristic\tgold_label\na\tb\tx\t{negative}\nc\td\ty\tentailment"
    dataset = read(text)
    assert (dataset.labels.tolist(), dataset.classes) == ([False, True], None)
    assert dataset.kinds == ["x", "y"]


OWN = "b,a,answer,part,score\nx,p,2,dev,0.5\ny,q,0,test,\nz,r,1,test,0.25\nw,s,-1,test,1\n"
COLUMNS = {"premise": "a", "hypothesis": 1, "label": "Answer", "rating": ""}


def test_the_user_can_say_it_all_outright(read):
    meant = {"0": "entailment", "1": "neutral", "2": "contradiction", "-1": "-"}
    dataset = read(OWN, columns=COLUMNS, labels=meant, scores="score")
    assert rows_of(dataset) == [("p", "x", False), ("q", "y", True), ("r", "z", False)]
    assert dataset.classes == ["contradiction", "entailment", "neutral"]
    assert dataset.scores == {"score": [0.5, None, 0.25]}
    assert dataset[1:].scores == {"score": [None, 0.25]}

    dataset = read(OWN, columns=COLUMNS, positive=["0", "-1"], rows={"part": "test"})
    assert rows_of(dataset) == [("q", "y", True), ("r", "z", False), ("s", "w", True)]
    assert "3 of 4 rows have part=test" in dataset.read_as


def test_a_rating_scale_is_never_guessed(read):
    text = "premise,hypothesis,rating\na,b,1\nc,d,3.5\ne,f,5\n"
    assert read(text).labels is None
    assert read(text, positive_above=3).labels.tolist() == [False, True, True]


def test_relations_alone_are_a_task_of_their_own(read):
    dataset = read("word1,word2,relation\nhot,cold,ANT\nleaf,elm,PART_OF\nelm,tree,HYPER\n")
    assert dataset.relations == ["antonym", "part-of", "hypernym"]
    assert (dataset.labels.tolist(), dataset.metric) == ([False, False, True], "relation_f1")
    assert read("word1,word2,relation\nhot,cold,antonym\n").labels is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": COLUMNS}, "line 2: '2' is not a label .*--labels"),
        ({"columns": COLUMNS, "labels": {"2": "no"}}, "line 3: '0' is not a label"),
        ({"columns": COLUMNS, "labels": {"2": "maybe"}}, "--labels cannot take 'maybe'"),
        ({"columns": COLUMNS, "positive": "7"}, "no answer is '7'; there are '2', '0'"),
        ({"columns": COLUMNS, "rows": {"part": "tset"}}, "no row has part 'tset'; there are 'dev'"),
        ({"columns": COLUMNS, "rows": {"fold": "test"}}, "no column 'fold', only b, a, answer"),
        ({"columns": COLUMNS, "positive": "0", "scores": "part"}, "line 2: 'dev', under part"),
        ({"columns": COLUMNS | {"label": ""}, "positive_above": 1}, "needs ratings"),
        ({"columns": {"premise": "a"}}, "no hypothesis column; give --columns hypothesis=NAME"),
        ({"columns": {"left": "a"}}, "no role 'left'"),
    ],
)
def test_a_wrong_option_is_refused_with_the_way_out(read, options, message):
    with pytest.raises(CcdsError, match=message):
        read(OWN, **options)
