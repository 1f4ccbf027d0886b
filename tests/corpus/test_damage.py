"""A damaged file gives the right result or one clear line."""

import io
import re
import zipfile
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccds_spark.errors import CcdsError
from tests.corpus import samples
from tests.corpus.samples import COMPRESSORS, WRITERS, lines, small_blocks, write

DOCS = samples.documents(seed=3, count=3)
JUNK = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b"\t",
    b" ",
    b"<",
    b">",
    b"&",
    b'"',
    b"\\",
    b"9",
    b"</s>",
    b"><",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.sampled_from([0, 1, 1, 7, 60]), st.sampled_from(JUNK)),
    min_size=1,
    max_size=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def damage(data, edits):
    for where, length, junk in edits:
        start = where * 7919 % len(data)
        data = data[:start] + junk + data[start + length :]
    return data


def outcome(path, **keys):
    """The sentences, or None after an error that is one line and names the file."""
    try:
        return lines(path, **keys)
    except CcdsError as error:
        assert re.fullmatch(rf"{re.escape(str(path))}[:/].+", str(error))
        return None


@pytest.mark.parametrize("codec", COMPRESSORS)
def test_no_truncated_archive_is_accepted(folder, codec):
    data = COMPRESSORS[codec](samples.text(DOCS).encode())
    for size in range(len(data)):
        assert outcome(write(folder / f"a.{codec}", data[:size]), skipped=[]) is None


@pytest.mark.parametrize("codec", COMPRESSORS)
def test_nor_is_one_truncated_in_a_later_stream(folder, codec):
    data = COMPRESSORS[codec](samples.text(DOCS).encode() * 50)
    for size in range(1, len(data)):
        assert outcome(write(folder / f"a.{codec}", data + data[:size])) is None


@pytest.mark.parametrize("codec", COMPRESSORS)
def test_nothing_is_lost_between_streams(folder, codec):
    data = COMPRESSORS[codec](b"One.\n")
    assert outcome(write(folder / f"a.{codec}", data + b"?" + data[1:])) is None
    assert outcome(write(folder / f"a.{codec}", data + bytes(4) + data)) in (None, ["One."] * 2)


def _zip(data):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.txt"), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _parquet(data):
    pq.write_table(
        pa.table({"text": [data.decode()]}), out := io.BytesIO(), write_page_checksum=True
    )
    return out.getvalue()


PACKERS = COMPRESSORS | {"zip": _zip, "parquet": _parquet}


@pytest.mark.parametrize("suffix", PACKERS)
@settings(max_examples=100)
@given(edits=EDITS)
def test_damaged_containers(folder, suffix, edits):
    text = samples.text(DOCS)
    found = outcome(write(folder / f"b.{suffix}", damage(PACKERS[suffix](text.encode()), edits)))
    if suffix not in ("zst", "parquet"):  # These two have parts that no checksum covers.
        assert found in (None, [line for line in text.splitlines() if line])


@pytest.mark.parametrize("kind", WRITERS)
@given(edits=EDITS)
def test_damaged_records(folder, kind, edits):
    data = WRITERS[kind](DOCS).encode()
    clean = lines(write(folder / "c", data))
    path, skipped = write(folder / "c", damage(data, edits)), []
    with small_blocks(500):
        strict = outcome(path, format=kind)
        lenient = outcome(path, format=kind, skipped=skipped)
    assert strict == (None if skipped else lenient)
    assert all(re.fullmatch(rf"{re.escape(str(path))}:\d+: .+", line) for line in skipped)
    if kind in ("text", "conll", "vertical") and lenient is not None:  # Damage stays local.
        assert sum(line in clean for line in lenient) >= len(clean) - 4 * len(edits)


@settings(max_examples=200)
@given(edits=EDITS)
def test_bnc_agrees_with_an_xml_parser(folder, edits):
    data = damage(samples.bnc(DOCS).encode(), edits)
    found = outcome(write(folder / "d.xml", data), format="bnc")
    try:
        root = ElementTree.fromstring(data)
    except ElementTree.ParseError:
        assert found is None
    else:
        tokens = [e for e in root.iter() if e.tag in ("w", "c") and (e.text or "").strip()]
        assert found is None or len(" ".join(found).split()) == len(tokens)
