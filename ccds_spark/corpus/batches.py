"""Read a task's pieces as batches of annotated sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

from ccds_spark._util.batching import batched
from ccds_spark.corpus import annotators, prose, streams
from ccds_spark.corpus.blocks import BLOCK_CHARACTERS, BadRecords, Block
from ccds_spark.corpus.detection import ZIP, detect, is_foreign
from ccds_spark.corpus.formats import FORMATS, Prose
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Piece, Source
from ccds_spark.corpus.tagged import standardise
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.sentences import Batch

BATCH_CHARACTERS = 6_000_000
_BLOCK_OVERHEAD = 100  # so that a batch of tiny texts is bounded too


def read(pieces: Sequence[Piece], settings: IngestSettings, skipped: list[str]) -> Iterator[Batch]:
    """The sentences of the pieces. A long document comes as several texts with one id.

    A malformed record is an error, or with `skip_bad_records` a "file:line: cause" in `skipped`.
    """
    ordered = sorted(pieces, key=lambda piece: piece.source.format)
    named = (item for piece in ordered for item in _blocks(piece, settings))
    return _sentences(named, settings, BadRecords(settings, skipped))


def tokens_per_character(source: Source, settings: IngestSettings) -> float:
    """At the start of a file, with its markup."""
    named = list(islice(_blocks(Piece(source), settings), 2))
    batches = _sentences(named, settings, BadRecords(settings, []))
    tokens = sum(len(batch.sentences.tokens) for batch in batches)
    return tokens / max(1, sum(len(block.text) for _, block in named))


def _sentences(
    named: Iterable[tuple[str, Block]], settings: IngestSettings, bad: BadRecords
) -> Iterator[Batch]:
    for name, group in groupby(named, itemgetter(0)):
        kind, blocks = FORMATS[name], map(itemgetter(1), group)
        if isinstance(kind, Prose):
            texts = (text for block in blocks for text in kind.texts(block, settings, bad))
            yield from _annotate(texts, settings)
        else:
            for batch in _batches(blocks, kind.batch_characters):
                if len((tagged := kind.tagged(batch, settings, bad)).tokens):
                    yield standardise(tagged)


def _annotate(texts: Iterable[Block], settings: IngestSettings) -> Iterator[Batch]:
    annotator = annotators.load_annotator(settings.annotator)
    for batch in _batches(_paragraphs(texts, settings), BATCH_CHARACTERS):
        sentences = annotator([text.text for text in batch])
        if len(sentences.tokens):
            yield Batch(sentences, [text.path for text in batch], [text.document for text in batch])


def _blocks(piece: Piece, settings: IngestSettings) -> Iterator[tuple[str, Block]]:
    """A piece's blocks, each with the name of its format."""
    path, name = piece.source.path, piece.source.format
    with streams.open_file(path) as stream:
        if name != ZIP:
            blocks = FORMATS[name].blocks(streams.decompress(stream, path), path, settings)
            yield from ((name, block) for block in islice(blocks, piece.share, None, piece.shares))
            return
        archive = streams.open_zip(stream, path)
        for member in streams.members(archive)[piece.share :: piece.shares]:
            inner = f"{path}/{member.filename}"
            if is_foreign(inner, settings):
                continue
            name = detect(streams.open_member(archive, member, inner), inner, settings)
            if name == ZIP:
                raise CcdsError(f"{inner}: a zip inside a zip cannot be read; unzip the outer one")
            content = streams.decompress(streams.open_member(archive, member, inner), inner)
            yield from ((name, block) for block in FORMATS[name].blocks(content, inner, settings))


def _paragraphs(texts: Iterable[Block], settings: IngestSettings) -> Iterator[Block]:
    """Texts of bounded length, in which every line break ends a sentence."""
    for path, line, text, document in texts:
        for part in prose.parts(text, 2 * BLOCK_CHARACTERS):
            if "\r" in part:  # from inside a JSON or Parquet value
                part = part.replace("\r\n", "\n").replace("\r", "\n")
            yield Block(path, line, prose.unwrap(part, settings.line_breaks), document)


def _batches(blocks: Iterable[Block], characters: int) -> Iterator[list[Block]]:
    return batched(blocks, characters, lambda block: len(block.text) + _BLOCK_OVERHEAD)
