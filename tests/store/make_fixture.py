"""Write `format-N.zip` for today's format: `python -m tests.store.make_fixture`.

Run it when a format is released, and never again for that format.
"""

import shutil
import tempfile
from pathlib import Path

from ccds_spark import Pipeline
from ccds_spark.spark.session import session
from ccds_spark.store.folder import Store
from tests.texts import prose

SETTINGS = {
    "space.dimensions": 4, "count.min_count": 3, "density.stored_words": 2, "refresh.keep": 1,
}  # fmt: skip

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, session(None, {}):
        corpus, store = Path(folder, "corpus"), Path(folder, "store")
        corpus.mkdir()
        for name, text in ("a", prose(120)), ("b", prose(30, seed=1) + "A yak ate fruit.\n"):
            (corpus / f"{name}.txt").write_text(text)
            Pipeline(store, SETTINGS).run(corpus)  # The second run adds a segment.
        (store / "writer.lock").unlink()
        archive = Path(__file__).with_name(f"format-{Store(store).format()}")
        print(shutil.make_archive(str(archive), "zip", store))
