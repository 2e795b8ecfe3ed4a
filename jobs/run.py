"""spark-submit ... jobs/run.py <the arguments of ttr run>"""

import sys

from ttr_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
