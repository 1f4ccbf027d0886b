"""Compare the files that a corpus has now with the texts that its store holds.

There is one rule: a text is a file's bytes, and the store holds each distinct text once.

- A text that the store holds is *kept* while any file has it. If its file is another, it has moved.
- A text that the store lacks is *read*. So is one that would now be read in another way.
- Any further file with the same bytes is a *copy*.
- A text that no file has any more is *dropped*. Large losses are refused.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from ccds_spark._util import files
from ccds_spark.config import Settings
from ccds_spark.corpus.annotators import annotator_version
from ccds_spark.corpus.settings import IngestSettings
from ccds_spark.corpus.sources import Source
from ccds_spark.errors import RemovalRefused
from ccds_spark.stages.what_to_redo import pick
from ccds_spark.store.snapshot import fingerprint


class CorpusFile(NamedTuple):
    source: Source
    how: Any  # its `IngestSettings`; None if it was not looked at, and stays as the store has it


class Held(NamedTuple):
    """A file whose text is in the store."""

    source: Source
    reading: dict[str, Any]  # the `reading_inputs` that it was read with

    def suits(self, how: IngestSettings) -> bool:
        reading = {"ingest.keep_text": False} | self.reading  # Format 1 kept no text.
        return reading_inputs(how).items() <= reading.items()


@dataclass(frozen=True)
class CorpusChanges:
    corpus: dict[str, Any]  # the paths to remember, each with its settings
    held: dict[str, Held]
    recorded: dict[str, Source]  # every file that the store knows, as it knows it
    present: dict[str, CorpusFile]  # every file that the corpus has now
    successors: Mapping[str, str]  # for a held file, another path that has taken its place
    given_up: Collection[str]  # paths whose text is no loss: forgotten, or there unpacked
    empty: Collection[str]  # the folders and globs that have no file

    @cached_property
    def texts(self) -> dict[str, CorpusFile]:
        """The file that stands for each text: the one that did before, or else the first."""
        found: dict[str, CorpusFile] = {}
        for path, file in sorted(self.present.items()):
            identity = file.source.identity
            stood = path in self.held and self.held[path].source.identity == identity
            if (stood or identity not in found) and (file.how or identity in self._held_texts):
                found[identity] = file
        return found

    @cached_property
    def kept(self) -> dict[str, Source]:
        """The held files whose tokens are still good, each with the file that now has its text."""
        found = {}
        for identity in self.texts.keys() & self._held_texts.keys():
            source, how = self.texts[identity]
            old = self.held.get(source.path)
            old = old if old and old.source.identity == identity else self._held_texts[identity]
            if how is None:
                found[old.source.path] = replace(source, format=old.source.format)
            elif old.suits(how) and source.format == old.source.format:
                found[old.source.path] = source
        return found

    @cached_property
    def to_read(self) -> dict[str, CorpusFile]:
        done = {source.path for source in self.kept.values()}
        return {f.source.path: f for f in self.texts.values() if f.source.path not in done}

    def read_as(self, how: IngestSettings) -> list[Source]:
        return [file.source for file in self.to_read.values() if file.how == how]

    @cached_property
    def copies(self) -> list[Source]:
        sources = (file.source for _, file in sorted(self.present.items()))
        return [
            s
            for s in sources
            if s.identity in self.texts and self.texts[s.identity].source is not s
        ]

    @cached_property
    def _held_texts(self) -> dict[str, Held]:
        return {each.source.identity: each for each in self.held.values()}

    @property
    def any(self) -> bool:
        """Whether the store's text changes."""
        return bool(self.to_read) or len(self.kept) < len(self.held)

    @property
    def relisted(self) -> bool:
        """Whether anything that the store knows of its files is out of date."""
        return self.any or self.recorded != {p: file.source for p, file in self.present.items()}

    @cached_property
    def by_kind(self) -> dict[str, list[str]]:
        dropped = {self.successors.get(p, p): p for p in self.held if p not in self.kept}
        known = {(source.path, source.digest) for source in self.recorded.values()}
        return {
            "added": sorted(self.to_read.keys() - dropped.keys()),
            "changed": sorted(self.to_read.keys() & dropped.keys()),
            "removed": sorted(dropped[path] for path in dropped.keys() - self.to_read.keys()),
            "moved": sorted(new.path for old, new in self.kept.items() if new.path != old),
            "copied": [s.path for s in self.copies if (s.path, s.digest) not in known],
        }

    @property
    def outcome(self) -> str:
        """A fingerprint of the corpus that the store will hold."""
        return fingerprint([self.corpus, sorted(f.source.row() for f in self.present.values())])

    def check_removal(self, limit: float) -> None:
        advice = (
            "the store is unchanged; to drop that text, pass --allow-removal; to keep it, run "
            "`ccds-spark count` and `ccds-spark build` instead"
        )
        lost = 0
        for path, (source, _) in self.held.items():
            if (
                source.identity in self.texts
                or source.place in self.given_up
                or path in self.given_up
            ):
                continue
            successor = self.present.get(self.successors.get(path, path))
            # A folder or glob that has lost every file may just be unmounted.
            if not successor and source.place in self.empty:
                raise RemovalRefused(f"{source.place} is missing or empty; {advice}")
            lost += max(0, source.size - (successor.source.size if successor else 0))
        share = lost / max(1, sum(each.source.size for each in self.held.values()))
        if share > limit:
            raise RemovalRefused(
                f"{share:.0%} of the corpus has gone, and refresh.max_removal is {limit:.0%}; "
                + advice
            )

    def unsettled(self) -> set[str]:
        """The files to read that have changed since the scan: someone is still writing them."""
        stamps = zip(self.to_read.values(), files.each(files.stamp, self.to_read), strict=True)
        return {file.source.path for file, stamp in stamps if stamp != file.source.stamp}

    def without(self, paths: Collection[str]) -> "CorpusChanges":
        """These changes, as if some files to read, and their copies, were as the store has them."""
        waiting = {self.to_read[path].source.identity for path in paths}
        present = {p: f for p, f in self.present.items() if f.source.identity not in waiting}
        left_out = self.present.keys() - present.keys()
        for path, (source, _) in self.held.items():
            if self.successors.get(path, path) in left_out or source.identity in waiting:
                present.setdefault(path, CorpusFile(source, None))
        return replace(self, present=present)


def reading_inputs(settings: IngestSettings) -> dict[str, Any]:
    """All that decides what the store keeps of a file."""
    return {"annotator_version": annotator_version(settings.annotator), **_deciding(settings)}


@cache
def _deciding(settings: IngestSettings) -> dict[str, Any]:
    """Checks and skips change nothing in a good file."""
    keys = pick(Settings(ingest=settings), "ingest")
    del keys["ingest.skip_bad_records"], keys["ingest.check_language"]
    return keys
