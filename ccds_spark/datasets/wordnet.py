"""Hypernyms from a copy of WordNet that the user has, read through NLTK."""

import io
import os
import warnings
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from ccds_spark._util import files
from ccds_spark.errors import CcdsError
from ccds_spark.syntax.words import split

STEPS = 2  # Hypernyms further up are too vague to be recognised as entailed.
_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v"}
# Where the database lies under the folders that users think of as "WordNet".
_PLACES = (".", "dict", "wordnet", "wordnet.zip", "corpora/wordnet", "corpora/wordnet.zip")


def find_hypernyms(location: files.Location, words: Iterable[str]) -> dict[str, list[str]]:
    """For each of some tagged words, those of them that lie just above its first sense."""
    known = {word for word in words if split(word)[1] in _PARTS_OF_SPEECH}
    try:
        from nltk.corpus.reader.wordnet import WordNetError
    except ImportError:
        raise CcdsError("reading WordNet needs NLTK: run `pip install nltk`") from None
    try:
        # NLTK warns that it has no multilingual data, and never closes its files.
        with warnings.catch_warnings(action="ignore"), ExitStack() as opened:
            wordnet = _open(location, opened)
            above = {word: _above(wordnet, word) & known for word in sorted(known)}
    except (OSError, ValueError, WordNetError, zipfile.BadZipFile) as error:
        cause = " ".join(str(error).split())[:200]
        raise CcdsError(f"{os.fspath(location)}: cannot be read as WordNet ({cause})") from None
    # Words that are above each other would make a reversed pair as true as the pair.
    one_way = {
        word: sorted(up for up in ups if word not in above[up]) for word, ups in above.items()
    }
    return {word: ups for word, ups in one_way.items() if ups}


def _above(wordnet: Any, word: str) -> set[str]:
    lemma, tag = split(word)
    # `lemmas` matches the spelling exactly, where `synsets` would take "glasses" for "glass".
    entries = wordnet.lemmas(lemma, _PARTS_OF_SPEECH[tag or ""])
    if not entries:
        return set()
    first = entries[0].synset()
    level = [first]
    names: set[str] = set()
    for _ in range(STEPS):
        level = [parent for synset in level for parent in synset.hypernyms()]
        names.update(name for synset in level for name in synset.lemma_names())
    return {f"{name}/{tag}" for name in names - set(first.lemma_names())}


def _open(location: files.Location, opened: ExitStack) -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, file: str) -> Any:
            if file == "lexnames":  # Debian leaves out these names of topics, which are not needed.
                return io.StringIO("".join(f"{i} topic{i} 0\n" for i in range(100)))
            return opened.enter_context(closing(super().open(file)))

        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would align this WordNet with its own download."""

    path, entry = _find(location)
    nltk.data.path.append(str(path.parent if entry is not None else path))  # NLTK reads only these.
    root = str(path) if entry is None else nltk.data.ZipFilePathPointer(str(path), entry)
    return Reader(root, None)


def _find(location: files.Location) -> tuple[Path, str | None]:
    """The folder that holds the database, or a zip and the folder inside it."""
    for place in _PLACES:
        path = Path(files.absolute(location), place)
        if (path / "data.noun").is_file():
            return path, None
        if path.is_file() and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    if name.rpartition("/")[2] == "data.noun":
                        return path, name.removesuffix("data.noun")
    raise CcdsError(
        f"{os.fspath(location)}: no WordNet here; give the folder or zip that holds data.noun "
        "(Debian's wordnet-base installs /usr/share/wordnet)"
    )
