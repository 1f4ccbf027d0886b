import sys

from ccds_spark.cli import main

if __name__ == "__main__":
    sys.exit(main())
