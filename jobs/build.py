"""spark-submit jobs/build.py, with the options of `ccds-spark build`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["build", *sys.argv[1:]]))
