"""Check for a Java that Spark can use. The set-up script runs this before anything is installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

_JAVAS = {(3, 5): (8, 17), (4, 0): (17, 21), (4, 2): (17, 25)}
"""The oldest and the newest Java of each Spark from this one on, as its documentation says."""

_HOMEBREW = ("/opt/homebrew/opt", "/usr/local/opt")


def release(version: str) -> tuple[int, ...]:
    """The major and minor numbers of a version.

    >>> release("3.5.1-amzn-0")
    (3, 5)
    """
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def java_home() -> str | None:
    """JAVA_HOME, or else one of Homebrew's Javas, which it installs without adding to PATH."""
    kegs = (Path(folder, f"openjdk@{number}") for number in (17, 21) for folder in _HOMEBREW)
    return os.environ.get("JAVA_HOME") or next((str(keg) for keg in kegs if keg.is_dir()), None)


def java_problem(spark: str | None = None) -> str | None:
    """What is wrong with Java for a version of Spark, by default the newest; or None."""
    home = java_home()
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java is None:
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "Java was not found"
        return f"{where}; {_advice(spark)}"
    printed = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    if version := re.search(r'version "(\d[^"]*)', printed):
        return version_problem(version[1], spark)
    if options := re.search(r"Picked up (\w+)", printed):
        said = (line for line in printed.splitlines() if "Picked up" not in line)
        return f"{java} does not run ({next(said, 'it gave no reason')}); check {options[1]}"
    return f"{java} does not run; {_advice(spark)}"


def version_problem(java: str, spark: str | None) -> str | None:
    """Why a version of Java does not suit a version of Spark; or None."""
    number = release(java.removeprefix("1."))[0]
    oldest, newest = _supported(spark)
    if oldest <= number <= newest:
        return None
    age, name = "old" if number < oldest else "new", f"Spark {spark}" if spark else "Spark"
    return f"Java {number} is too {age} for {name}; {_advice(spark)}"


def _supported(spark: str | None) -> tuple[int, int]:
    since = (first for first in _JAVAS if spark is None or first <= release(spark))
    return _JAVAS[max(since, default=min(_JAVAS))]


def _advice(spark: str | None) -> str:
    oldest, newest = _supported(spark)
    return (
        "install Java 17 (apt install openjdk-17-jre-headless, or brew install openjdk@17), "
        f"or point JAVA_HOME at a Java from {oldest} to {newest}"
    )


if __name__ == "__main__":
    sys.exit(java_problem(*sys.argv[1:]))
