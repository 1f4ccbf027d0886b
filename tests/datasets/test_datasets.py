import bz2
import gzip
import json
import lzma

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccds_spark.datasets.dataset import read_dataset, read_datasets
from ccds_spark.errors import CcdsError

ROWS = [("sign deal", "make pact", True), ("null", "NA", False), ("true", "café", True)]


def lines(pattern, yes="T", no="F", end="\n"):
    return "".join(pattern.format(p=p, h=h, l=yes if true else no) + end for p, h, true in ROWS)


CLEAN = "premise,hypothesis,label\n" + lines("{p},{h},{l}")
JSON = "".join(json.dumps({"premise": p, "hypothesis": h, "label": t}) + "\n" for p, h, t in ROWS)
SAME = {
    "clean": CLEAN,
    "no header": lines("{p},{h},{l}"),
    "label first": lines("{l}\t{p}\t{h}", "1", "0"),
    "numbered": lines("7,{p},{h},{l}"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", " | "),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "title": "My pairs, second draft\nThe premise and hypothesis\n,,\n" + CLEAN,
    "title, no header": "My pairs\n\n" + lines("{p},{h},{l}"),
    "case and spaces": " Premise , HYPOTHESIS,Label \n" + lines(" {p} , {h},{l} ", "Yes", "no"),
    "quoted": '"premise", "hypothesis", "label"\n' + lines('"{p}", "{h}", "{l}"', "TRUE", "FALSE"),
    "reordered": "id\tlabel\tword2\tword1\tfold\n" + lines("1\t{l}\t{h}\t{p}\tval", "1.0", "0.0"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "empty first column": lines(",{p},{h},{l}"),
    "own name": CLEAN.replace("label", "verdict"),
    "A and B": CLEAN.replace("premise,hypothesis", "Phrase A,Phrase B"),
    "text": CLEAN.replace("premise", "text"),
    "numbered columns": "0,1,2\n" + lines("{p},{h},{l}"),
    "signs": lines("{p},{h},{l}", "+", "-"),
    "SICK": "pair_ID,sentence_A,sentence_B,relatedness_score,entailment_judgment\n"
    + lines("1,{p},{h},4.5,{l}", "ENTAILMENT", "NEUTRAL"),
    "header repeated": CLEAN + "premise,hypothesis,label\n",
    "inference": "sentence1,sentence2,gold_label\n" + lines("{p},{h},{l}", "entailment", "neutral"),
    "JSON Lines": JSON,
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="pairs.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(tmp_path / name, **options)

    return read


def rows_of(dataset):
    return list(zip(dataset.premises, dataset.hypotheses, dataset.labels.tolist(), strict=True))


@pytest.mark.parametrize("variant", SAME)
def test_every_way_of_saving_gives_the_same_rows(read, variant):
    assert rows_of(read(SAME[variant])) == ROWS


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda data: pa.compress(data, "zstd", asbytes=True)),
    ],
)
def test_compressed(read, suffix, compress):
    packed, name = compress(CLEAN.encode()), f"My-Vo.csv.{suffix}"
    dataset = read(packed, name)
    assert (dataset.name, rows_of(dataset), dataset.shapes) == ("My-Vo", ROWS, ["vo"] * 3)
    with pytest.raises(CcdsError, match="truncated"):
        read(packed[:-12], name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, encoding):
    assert rows_of(read(CLEAN.encode(encoding), encoding=encoding)) == ROWS
    with pytest.raises(CcdsError, match=r"line \d: not utf-8"):
        read(CLEAN.encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "premise;hypothesis;Rating (1-7)\na;b;4,313\nc;d;2\n",
        'premise,hypothesis,score\na,b,"4,313"\nc,d,2\n',
        "a;b;4,313\nc;d;2,0\n",
        "a  b 4.313\nc d 2\n",
    ],
)
def test_ratings(read, text):
    dataset = read(text)
    assert (dataset.ratings.tolist(), dataset.labels) == ([4.313, 2], None)


@pytest.mark.parametrize("text", ["premise,hypothesis\ntrue,no\n", "true,no\n"])
def test_unlabelled(read, text):
    dataset = read(text)
    assert (dataset.premises, dataset.hypotheses, dataset.judged) == (["true"], ["no"], False)


@pytest.mark.parametrize(("name", "cells"), [("Question", "123"), ("frequency", "739")])
def test_bookkeeping_is_not_a_judgement(read, name, cells):
    assert not read(f"{name},premise,hypothesis\n" + "".join(f"{c},a,b\n" for c in cells)).judged


@pytest.mark.parametrize(
    "text",
    ["votes\na,b,4,5\nc,d,2,7\n", "notes\na,b,4.0,5\nc,d,2,\n", "r1,r2\na,b,4,4,\nc,d,2,,2\n"],
)
def test_a_number_after_a_rating_need_not_be_its_fraction(read, text):
    assert read("premise,hypothesis,rating," + text).ratings.tolist() == [4, 2]


def test_a_score_sheets_own_scores_are_no_ratings(read):
    header, row = "premise,hypothesis,score,verdict,premise_reading", "a,b,0.9,true,a/NOUN"
    assert not read(f"{header}\n{row}\n").judged
    dataset = read(f"{header},label\n{row},no\n")
    assert (dataset.labels.tolist(), dataset.ratings) == ([False], None)


def test_half_an_emoji_is_replaced(read):
    assert read(json.dumps({"premise": "dog \ud83d", "hypothesis": "🐕"})).premises == [
        "dog \ufffd"
    ]


def test_columns_names_can_be_words(read):
    assert read("dog,animal,T\npremise,hypothesis,F\n").premises == ["dog", "premise"]


def test_ragged_rater_scores(read):
    dataset = read("WORD1 WORD2 POS AVG_SCORE SCORES..\nelm tree N 5.5 5 6\nhum sing V 3 2 3 4\n")
    assert (dataset.ratings.tolist(), dataset.shapes) == ([5.5, 3], ["noun", "verb"])
    np.testing.assert_array_equal(dataset.raters, [[5, 6, np.nan], [2, 3, 4]])


def test_a_column_for_each_rater(read):
    dataset = read("premise,hypothesis,Rater 1,Rater 2\na,b,1,2\nc,d,,7\n")
    assert dataset.ratings.tolist() == [1.5, 7]


def test_a_row_for_each_judgement(read):
    dataset = read(
        "participant verb subject object landmark input hilo\n"
        "p1 draw child map sketch 7 HIGH\np1 draw child map pull 2 LOW\n"
        "p2 draw child map sketch 6 HIGH\n"
    )
    assert dataset.premises == ["child draw map"] * 2
    assert dataset.hypotheses == ["child sketch map", "child pull map"]
    assert (dataset.ratings.tolist(), dataset.shapes) == ([6.5, 2], ["svo"] * 2)
    np.testing.assert_array_equal(dataset.raters, [[7, 6], [2, np.nan]])


def test_a_given_shape_outranks_the_name(read):
    assert read(CLEAN, "x-SV.txt", shape="VO").shapes == ["vo"] * 3
    with pytest.raises(CcdsError, match="choose from sv, vo"):
        read(CLEAN, shape="ov")


def test_a_slice(read):
    assert rows_of(read(CLEAN)[1:]) == ROWS[1:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("premise,hypothesis\n", "line 1: there are no pairs"),
        ("premise,label\ndog,T\n", "line 1: this header does not name both phrases"),
        ("left,right,answer\na,b,T\n", "line 1: 'answer' is not a label.*--columns premise=NAME"),
        (CLEAN + "\na,b,maybe\n", "line 6: 'maybe' is not a label"),
        (CLEAN + "a,b\n", "line 5: the label is missing"),
        ("a,b,-\nc,d,-\n", "almost nothing can be read: 0 of 2 rows have a label"),
        ("premise,hypothesis\n1,2\n3,4\n5,6\n", "almost nothing can be read: premise has no words"),
        ("a,b,1\nc,d,2\ne,f,3\n", "line 2: label '2' is not 1 or 0.*--labels"),
        ("premise,hypothesis,answer\na,b,\nc,d,T\n", "line 2: the answer is missing"),
        ("dog,animal,N\ncat,pet,N\n", "line 1: 'N' on every row may mean no or noun"),
        (CLEAN + "a,,T\n", "line 5: the hypothesis is missing"),
        (CLEAN + "a,b,3\n", "line 5: '3' is not a label .*--positive"),
        (CLEAN + '"a,b,T\nc,d,F\n', "line 5: unbalanced quotes"),
        ("premise,hypothesis,label\na,b,0\nc,d,2\n", "line 3: label '2' is not 1 or 0"),
        ("premise,hypothesis,rating\na,b,4,5\n", "line 2: expected 3 cells, found 4"),
        ("premise,hypothesis,rating,notes\na,b,4,5\n", "line 2: '4,5' may be one rating"),
        ("premise,hypothesis,rating,why\nc,d,2,odd\na,b,4,5,\n", "line 3: '4,5' may be one"),
        ("premise,hypothesis,rating\na,b,inf\n", "line 2: 'inf' is not"),
        ("premise,hypothesis,label,label\na,b,T,F\n", "line 1: more than one column"),
        ("premise,hypothesis,mine,yours\na,b,T,F\n", "line 1: cannot tell"),
        ("a,b,4,5\n", "line 1: cannot tell"),
        ("dog,T\ncat,F\n", "line 1: cannot tell"),
        ("a;b;1,234\nc;d;2.5\n", "line 1: '1,234' has a comma"),
        ("a b T\nc,d,F\ne,f,T\n", "line 1: cannot divide"),
        ("dog\ncat\n", "line 1: expected a premise and a hypothesis"),
        (JSON + "{oops\n", "line 4: expected one JSON object"),
        (JSON + "[" * 100_000, "line 4: expected one JSON object"),
        ('{"premise": "a"}\n', "line 1: there is no hypothesis column"),
    ],
    ids=lambda value: value[-30:],
)
def test_errors_name_the_file_line_and_cause(read, text, message):
    with pytest.raises(CcdsError, match=rf"pairs\.csv.*{message}"):
        read(text)


def test_names_are_distinct(tmp_path):
    paths = [tmp_path / name for name in ("a/dev.csv", "b/dev.csv", "b/dev.tsv", "b/test.csv")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(CLEAN)
    names = [dataset.name for dataset in read_datasets([*paths, paths[0]])]
    assert names == ["a/dev.csv", "b/dev.csv", "dev.tsv", "test"]
    for location in tmp_path / "b", tmp_path / "b" / "*sv":
        assert [each.name for each in read_datasets([location])] == ["dev.csv", "dev.tsv", "test"]
    with pytest.raises(CcdsError, match="no such file"):
        read_datasets([tmp_path / "absent.csv"])


@settings(max_examples=600)
@given(
    variant=st.sampled_from(sorted(SAME)),
    start=st.integers(0, 200),
    length=st.integers(0, 12),
    patch=st.lists(
        st.sampled_from([bytes([byte]) for byte in b'\0\xff\n\r\t ",;|{[1.-x']), max_size=4
    ),
)
def test_a_damaged_file_is_read_whole_or_refused_in_one_line(
    tmp_path_factory, variant, start, length, patch
):
    data = SAME[variant].encode()
    start %= len(data)
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(data[:start] + b"".join(patch) + data[start + length :])
    try:
        dataset = read_dataset(path)
    except CcdsError as error:
        assert str(error).startswith(str(path))
        assert len(str(error).splitlines()) == 1
    else:
        assert all(dataset.premises) and all(dataset.hypotheses)
        # The damage reaches at most two rows, so the third is as it was.
        pairs = set(zip(dataset.premises, dataset.hypotheses, strict=True))
        assert pairs & {row[:2] for row in ROWS}
