"""The `ttr` command. Results go to stdout, all else to stderr; a user's error exits with 2."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from ttr_spark.cli import analysing, building, explaining, inspecting, labelling, operating, reading, studying
from ttr_spark.cli.output import say
from ttr_spark.errors import StageError, TtrError
from ttr_spark.version import __version__


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ttr", description="Find and rank the technologies in a corpus of papers or patents."
    )
    parser.add_argument("--version", action="version", version=f"ttr-spark {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for group in (building, inspecting, reading, explaining, analysing, labelling, operating, studying):
        group.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a term's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None:
        # The process is ours, and searching the libraries for garbage slows its start and its exit.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    parser = make_parser()
    options, extra = parser.parse_known_args(arguments)
    # argparse takes one stretch of positionals, but inputs may come before and after options.
    if hasattr(options, "inputs") and not any(word.startswith("-") for word in extra):
        options.inputs += extra
    elif extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        options.command(options)
        sys.stdout.flush()
    except (TtrError, StageError) as error:
        say(f"ttr: {error}")
        return 2 if isinstance(error, TtrError) else 1
    except KeyboardInterrupt:
        say("ttr: interrupted. Finished stages are kept; run again to go on.")
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"ttr: {error}. Check the disk or the network, and run again.")
        return 1
    return 0
