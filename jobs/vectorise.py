"""spark-submit ... jobs/vectorise.py <the arguments of ttr run>: one step, for a scheduler."""

import sys

from ttr_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", "--step", "vectorise", *sys.argv[1:]]))
