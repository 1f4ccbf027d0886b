"""spark-submit jobs/run.py, with the options of `ccds-spark run`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["run", *sys.argv[1:]]))
