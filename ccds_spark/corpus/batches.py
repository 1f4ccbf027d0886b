"""Read a task's pieces as batches of annotated sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import TypeAlias

from ccds_spark._util import files
from ccds_spark._util.batching import batched
from ccds_spark.corpus import annotators, archives, prose, streams
from ccds_spark.corpus.archives import TAR, ZIP, Member
from ccds_spark.corpus.blocks import BLOCK_CHARACTERS, BadRecords, Block, Notes
from ccds_spark.corpus.detection import UNREAD, NotText, Stray, detect, is_foreign, wrong_kind
from ccds_spark.corpus.formats import FORMATS, Prose
from ccds_spark.corpus.language import Evidence
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import MIN_TASK_BYTES, Piece, Source, holder
from ccds_spark.corpus.tagged import standardise
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.sentences import Batch

BATCH_CHARACTERS = 16_000_000  # Much of the work is done once for each distinct word of a batch.
_BLOCK_OVERHEAD = 100  # so that a batch of tiny texts is bounded too

Named: TypeAlias = tuple[str, Block]
"""A block, with the name of its format."""


def read(pieces: Sequence[Piece], settings: IngestSettings, notes: Notes) -> Iterator[Batch]:
    """The sentences of the pieces. A long document comes as several texts with one id.

    A malformed record is an error, or with `skip_bad_records` goes in the `notes`. So does a file
    that fails because it has changed since it was listed; the caller drops what came from it.
    """
    stamps = {piece.source.path: piece.source.stamp for piece in pieces}

    def is_unsettled(inner: str) -> bool:
        path = holder(inner, stamps) or inner
        if path not in notes.unsettled and files.stamp(path) != stamps[path]:
            notes.unsettled.add(path)
        return path in notes.unsettled

    def every_block() -> Iterator[Named]:
        for piece in sorted(pieces, key=lambda piece: piece.source.format):
            try:
                yield from _blocks(piece, settings, bad)
            except CcdsError:
                if not is_unsettled(piece.source.path):
                    raise

    bad = BadRecords(settings, notes, is_unsettled)
    return _sentences(every_block(), settings, bad)


def tokens_per_character(source: Source, settings: IngestSettings) -> float:
    """At the start of a file, with its markup."""
    bad = BadRecords(settings, Notes(), lambda _: True)  # The full reading will report them.
    named = list(islice(_blocks(Piece(source), settings, bad), 2))
    tokens = sum(len(batch.sentences.tokens) for batch in _sentences(named, settings, bad))
    return tokens / max(1, sum(len(block.text) for _, block in named))


def _sentences(
    named: Iterable[Named], settings: IngestSettings, bad: BadRecords
) -> Iterator[Batch]:
    for name, group in groupby(named, itemgetter(0)):
        kind, blocks = FORMATS[name], map(itemgetter(1), group)
        if isinstance(kind, Prose):
            texts = (text for block in blocks for text in kind.texts(block, settings, bad))
            yield from _annotate(texts, settings, bad.notes)
        else:
            for batch in _batches(blocks, kind.batch_characters):
                if len((tagged := kind.tagged(batch, settings, bad)).tokens):
                    yield standardise(tagged)


def _annotate(texts: Iterable[Block], settings: IngestSettings, notes: Notes) -> Iterator[Batch]:
    annotator = annotators.load_annotator(settings.annotator)
    for batch in _batches(_paragraphs(texts, settings, notes), BATCH_CHARACTERS):
        sentences = annotator([text.text for text in batch])
        if len(sentences.tokens):
            if settings.annotator == "fast" and settings.check_language:
                notes.language += Evidence.of(sentences)
            yield Batch(sentences, [text.path for text in batch], [text.document for text in batch])


def _blocks(piece: Piece, settings: IngestSettings, bad: BadRecords) -> Iterator[Named]:
    path, name, share, shares = piece.source.path, piece.source.format, piece.share, piece.shares
    with streams.open_file(path) as stream:
        if name == ZIP:
            for member in archives.zip_members(stream, path, share, shares):
                yield from _member_blocks(member, settings, bad)
        elif name == TAR:
            # Every share passes through all of a tar, so a large member can be shared too.
            for number, member in enumerate(archives.tar_members(stream, path)):
                turn = (share - number) % shares
                if member.size >= MIN_TASK_BYTES:
                    yield from _member_blocks(member, settings, bad, turn, shares)
                elif not turn:
                    yield from _member_blocks(member, settings, bad)
        elif name == UNREAD:
            yield from _member_blocks(
                Member(path, piece.source.size, archives.Rewindable(stream)),
                settings,
                bad,
                share,
                shares,
            )
        else:
            blocks = FORMATS[name].blocks(streams.decompress(stream, path), path, settings)
            yield from ((name, block) for block in islice(blocks, share, None, shares))


def _member_blocks(
    member: Member, settings: IngestSettings, bad: BadRecords, share: int = 0, shares: int = 1
) -> Iterator[Named]:
    """The blocks of a file whose format is yet to be told. Its first share reports its faults."""
    path, size, stream = member
    try:
        if is_foreign(path):
            raise wrong_kind(path)
        name = detect(stream, path, settings)
    except (Stray, NotText) as error:
        if share == 0 and isinstance(error, Stray):
            bad.notes.strays.append((path, error.cause))
        elif share == 0:
            bad.report(path, 1, error.cause, size, "bytes")
        return
    if name in (ZIP, TAR):
        raise CcdsError(
            f"{path}: an archive inside an archive cannot be read; unpack the outer one"
        )
    stream.seek(0)
    content = streams.decompress(stream, path)
    stream.settle()
    blocks = FORMATS[name].blocks(content, path, settings)
    yield from ((name, block) for block in islice(blocks, share, None, shares))


def _paragraphs(texts: Iterable[Block], settings: IngestSettings, notes: Notes) -> Iterator[Block]:
    """Texts of bounded length, in which every line break ends a sentence."""
    for path, line, text, document, _ in texts:
        plain = text if settings.format == "text" else prose.without_html(text)
        for part in prose.parts(plain, 2 * BLOCK_CHARACTERS):
            if "\r" in part:  # from inside a JSON or Parquet value
                part = part.replace("\r\n", "\n").replace("\r", "\n")
            unwrapped = prose.unwrap(part, settings.line_breaks)
            if settings.line_breaks == "auto" and unwrapped is not part:
                notes.joined.add(path)
            yield Block(path, line, unwrapped, document)


def _batches(blocks: Iterable[Block], characters: int) -> Iterator[list[Block]]:
    return batched(blocks, characters, lambda block: len(block.text) + _BLOCK_OVERHEAD)
