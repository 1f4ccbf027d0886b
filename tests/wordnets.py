"""Small databases in WordNet's format. Like Debian's, they have no lexnames and no sense index."""

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}


def write_wordnet(folder, **parts):
    """For each part, the words of each synset, and its pointers as (symbol, synset).

    A word's first synset is its first sense.
    """
    folder.mkdir(parents=True)
    for part, letter in PARTS.items():
        synsets = parts.get(part, {})
        offsets = {synset: f"{600 * i:08d}" for i, synset in enumerate(synsets)}
        data, index = "", {}
        for synset, pointers in synsets.items():
            words = synset.split()
            names = " ".join(f"{word} 0" for word in words)
            links = "".join(f" {symbol} {offsets[to]} {letter} 0000" for symbol, to in pointers)
            line = (
                f"{offsets[synset]} 03 {letter} {len(words):02x} {names} {len(pointers):03}{links}"
            )
            data += f"{line} | gloss".ljust(599) + "\n"
            for word in words:
                index.setdefault(word.lower(), []).append(offsets[synset])
        entries = (
            f"{w} {letter} {len(at)} 0 {len(at)} 0 {' '.join(at)}\n" for w, at in index.items()
        )
        (folder / f"data.{part}").write_bytes(data.encode())
        (folder / f"index.{part}").write_text("".join(entries))
        (folder / f"{part}.exc").write_text("")
    return folder


def hierarchy(parents):
    """Pointers up and down, from the synset above each."""
    return {
        synset: [("@", parent)] * bool(parent) + [("~", c) for c in parents if parents[c] == synset]
        for synset, parent in parents.items()
    }
