"""spark-submit jobs/refresh.py, with the options of `ccds-spark refresh`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["refresh", *sys.argv[1:]]))
