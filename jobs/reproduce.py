"""spark-submit jobs/reproduce.py, with the options of `ccds-spark reproduce`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["reproduce", *sys.argv[1:]]))
