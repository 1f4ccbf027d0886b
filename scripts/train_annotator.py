"""Train the fast annotator. The same data gives the same weights."""

import argparse
from pathlib import Path

import numpy as np
from annotator.learn_lemmas import learn_lemmas
from annotator.learn_links import learn_links
from annotator.learn_tags import learn_tags
from annotator.treebank import Treebank

PACKAGE = Path(__file__).resolve().parents[1] / "ccds_spark" / "syntax" / "english"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gold", type=Path, required=True, help="a UD treebank, in CoNLL-U")
    parser.add_argument("--silver", type=Path, required=True, help="from annotator/label.py")
    options = parser.parse_args()
    gold, silver = Treebank.read(options.gold), Treebank.read(options.silver)

    # Written first, because the links are learned on the package's own lemmas.
    (PACKAGE / "lemmas.tsv").write_text(learn_lemmas(gold, silver), "utf-8", newline="\n")
    tagger = learn_tags(gold, silver)
    np.savez_compressed(PACKAGE / "tagger.npz", allow_pickle=False, **tagger)
    np.savez_compressed(PACKAGE / "links.npz", weights=learn_links(gold, silver, tagger))
    print(f"Trained on {len(gold):,} gold and {len(silver):,} model-labelled tokens: {PACKAGE}")


if __name__ == "__main__":
    main()
