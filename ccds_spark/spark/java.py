"""Check for a Java that Spark can use. The set-up script runs this before anything is installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

MIN_JAVA = 17


def java_problem() -> str | None:
    """What is wrong with Java and what to install, in one line, or None if nothing is."""
    advice = (
        f"install Java {MIN_JAVA} or later (apt install default-jre, or brew install openjdk@21)"
    )
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java is None:
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "Java was not found"
        return f"{where}; {advice}"
    printed = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', printed)
    if version is None:
        return f"{java} does not run; {advice}"
    if int(version[1]) < MIN_JAVA:
        return f"Java {version[1]} is too old for Spark; {advice}"
    return None


if __name__ == "__main__":
    sys.exit(java_problem())
