"""Starts the Python workers of an embedded Spark, as `spark.python.daemon.module`.

Spark puts its own archives first on their path. Python compiles those anew in each process, and lists them
again before each task, which takes longer than a small task does.
"""

import gc
import runpy
import sys
from importlib import import_module
from importlib.machinery import PathFinder

_PRELOADED = ("pandas", "scipy.sparse", "scipy.special", "pyspark.worker", "ttr_spark.stages.shuffle")


def prepare() -> None:
    plain = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    if all(PathFinder.find_spec(name, plain) for name in ("pyspark", "py4j", "ttr_spark")):
        sys.path[:] = plain
        sys.path_importer_cache.clear()
        # Looking for Jython, the standard library has taken the folder `org` in Spark's jar for a package.
        sys.modules.pop("org", None)
    for name in _PRELOADED:
        import_module(name)
    # A worker collects garbage after each task, and need not pass over all these modules.
    gc.freeze()


if __name__ == "__main__":
    prepare()
    runpy.run_module("pyspark.daemon", run_name="__main__")
