"""Starts the Python workers of an embedded Spark, as `spark.python.daemon.module`.

Spark puts its own archives first on their path. Python compiles those anew in each process, and lists them
again before each task, which takes longer than a small task does.
"""

import runpy
import sys
from importlib import import_module
from importlib.machinery import PathFinder


def main() -> None:
    plain = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    if all(PathFinder.find_spec(name, plain) for name in ("pyspark", "py4j", "ttr_spark")):
        sys.path[:] = plain
        sys.path_importer_cache.clear()
    # Once, before the workers are forked.
    for name in ("pandas", "scipy.sparse", "ttr_spark.stages.shuffle"):
        import_module(name)
    runpy.run_module("pyspark.daemon", run_name="__main__")


if __name__ == "__main__":
    main()
