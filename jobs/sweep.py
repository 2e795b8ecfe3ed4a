"""spark-submit ... jobs/sweep.py <the arguments of ttr study sweep>"""

import sys

from ttr_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["study", "sweep", *sys.argv[1:]]))
