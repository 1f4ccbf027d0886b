"""spark-submit jobs/search.py, with the options of `ccds-spark search`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["search", *sys.argv[1:]]))
