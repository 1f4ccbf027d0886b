"""A copy of WordNet that the user has, in Princeton's database format (wndb(5)).

NLTK's reader takes seconds to start, and cannot open Debian's copy. This one parses only the
lines that a question needs.
"""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from ccds_spark._util import files
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.words import split

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PARTS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_PARTS_BY_NUMBER = dict(zip("12345", "nvara", strict=True))
# Animals, artifacts, the body, food, places, objects, people, plants and substances (lexnames(5)),
# and the most general nouns, such as "person" and "animal" themselves.
_CONCRETE_FILES = ("03", "05", "06", "08", "13", "15", "17", "18", "20", "27")
# Where the database lies under the folders that users think of as "WordNet".
_PLACES = ("", "/dict", "/wordnet", "/wordnet.zip", "/corpora/wordnet", "/corpora/wordnet.zip")

Key: TypeAlias = tuple[str, int]
"""A synset's part of speech, and its offset in that data file."""


class Synset(NamedTuple):
    words: list[str]  # tagged. A name has the tag PROPN.
    pointers: dict[str, list[Key]]  # by WordNet's symbol, such as @ for a hypernym
    satellite: bool  # an adjective that is listed as similar to a more basic one
    concrete: bool  # a noun for a physical thing


class WordNet:
    def __init__(self, location: files.Location) -> None:
        self._location = os.fspath(location)
        self._read = cache(_opener(location))
        self.synset, self.senses = cache(self._synset), cache(self._senses)
        self._index, self._uses = cache(self._read_index), cache(self._read_uses)

    def follow(self, keys: Iterable[Key], *symbols: str) -> list[Key]:
        """The synsets that these kinds of pointer lead to."""
        pointers = (self.synset(key).pointers for key in keys)
        return [target for each in pointers for s in symbols for target in each.get(s, ())]

    def _senses(self, word: str) -> dict[Key, float]:
        """A tagged word's synsets, commonest first, each with its share of the word's uses."""
        lemma, tag = split(word)
        part = _PARTS.get(tag or "")
        if not part or not (entry := self._index(part).get(lemma)):
            return {}
        fields = entry.split()
        keys = [(part, int(offset)) for offset in fields[-int(fields[1]) :]]
        # Most senses were never counted, and then their order is all that is known.
        uses = [self._uses().get((lemma, part, n), 0) + n**-1.5 for n in range(1, len(keys) + 1)]
        found = dict(zip(keys, uses, strict=True))
        # "Turkey" and "turkey" share an entry. The tag chooses, where it can.
        found = {k: n for k, n in found.items() if word in self.synset(k).words} or found
        return {key: count / sum(found.values()) for key, count in found.items()}

    def _synset(self, key: Key) -> Synset:
        part, offset = key
        data = self._read(f"data.{_FILES[part]}")
        try:
            line = data[offset : data.index(b"|", offset)].decode()
            found, file, kind, size, *fields = line.split()
            if int(found) != offset:
                raise ValueError
            end = 2 * int(size, 16)
            pointers = defaultdict(list)
            for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                symbol, target, target_part = fields[at : at + 3]
                pointers[symbol].append((target_part.replace("s", "a"), int(target)))
        except (ValueError, IndexError):
            place = f"{self._location}: data.{_FILES[part]} has no synset at byte {offset}"
            raise CcdsError(f"{place}; it is damaged, or its line endings were changed") from None
        words = [_word(name, part) for name in fields[:end:2]]
        return Synset(words, dict(pointers), kind == "s", file in _CONCRETE_FILES)

    def _read_index(self, part: str) -> dict[str, str]:
        lines = self._read(f"index.{_FILES[part]}").decode(errors="replace").splitlines()
        return dict(line.partition(" ")[::2] for line in lines)

    def _read_uses(self) -> dict[tuple[str, str, int], int]:
        """How often each (lemma, part of speech, sense number) was seen in a tagged corpus."""
        try:
            lines = self._read("cntlist.rev").decode().splitlines()
        except CcdsError:
            return {}
        rows = (line.replace("%", " ").split() for line in lines)
        return {
            (lemma, _PARTS_BY_NUMBER[key[0]], int(n)): int(uses) for lemma, key, n, uses in rows
        }


def _word(name: str, part: str) -> str:
    lemma = name.partition("(")[0]  # An adjective may be marked for position, as in "alive(p)".
    return f"{lemma.lower()}/{'PROPN' if part == 'n' and lemma[0].isupper() else _TAGS[part]}"


def _opener(location: files.Location) -> Callable[[str], bytes]:
    """A function from the name of one of the database's files to its contents."""
    for read, prefix in _candidates(files.absolute(location)):
        return partial(_contents, read, prefix, os.fspath(location))
    raise CcdsError(
        f"{os.fspath(location)}: no WordNet here; give the folder or zip that holds data.noun "
        "(Debian's wordnet-base installs /usr/share/wordnet)"
    )


def _candidates(root: str) -> Iterator[tuple[Callable[[str], bytes], str]]:
    for path in (root + place for place in _PLACES):
        if files.info(f"{path}/data.noun").is_file:
            yield files.read_bytes, f"{path}/"
        elif files.info(path).is_file and zipfile.is_zipfile(
            data := io.BytesIO(files.read_bytes(path))
        ):
            archive = zipfile.ZipFile(data)
            found = (name for name in archive.namelist() if name.split("/")[-1] == "data.noun")
            yield from ((archive.read, name.removesuffix("data.noun")) for name in found)


def _contents(read: Callable[[str], bytes], prefix: str, location: str, name: str) -> bytes:
    try:
        return read(prefix + name)
    except (FileNotFoundError, KeyError, zipfile.BadZipFile):
        raise CcdsError(f"{location}: cannot be read as WordNet, for want of {name}") from None
