"""spark-submit jobs/ingest.py, with the options of `ccds-spark ingest`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["ingest", *sys.argv[1:]]))
