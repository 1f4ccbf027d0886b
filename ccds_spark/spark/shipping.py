"""Send this package to executors that may not have it. Run as a module, it writes the same zip."""

import atexit
import shutil
import sys
import tempfile
import uuid
import zipfile
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def write_zip(path: Path) -> None:
    """The package's code and data, the annotator's weights among them."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(_PACKAGE.rglob("*")):
            if "__pycache__" not in file.parts:
                archive.write(file, file.relative_to(_PACKAGE.parent))


@cache
def package_zip() -> str | None:
    """A zip that lasts as long as this process; None if the package came in a zip already."""
    if not _PACKAGE.is_dir():
        return None
    folder = Path(tempfile.mkdtemp(prefix="ccds-spark-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = folder / f"ccds_spark-{uuid.uuid4().hex[:8]}.zip"  # Spark refuses two files of one name.
    write_zip(path)
    return str(path)


if __name__ == "__main__":
    write_zip(Path(sys.argv[1]))
