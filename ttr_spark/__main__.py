import sys

from ttr_spark.cli import main

sys.exit(main())
