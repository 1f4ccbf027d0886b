"""spark-submit jobs/count.py, with the options of `ccds-spark count`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["count", *sys.argv[1:]]))
