"""spark-submit jobs/taxonomy.py, with the options of `ccds-spark taxonomy`."""

import sys

from ccds_spark.cli import main

sys.exit(main(["taxonomy", *sys.argv[1:]]))
