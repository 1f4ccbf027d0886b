"""spark-submit jobs/score.py, with the options of `ccds-spark score`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["score", *sys.argv[1:]]))
