"""What all comparisons share: the folders, and running each contestant in a process of its own."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import Usage, measure

ROOT = Path(__file__).parents[2]


class Row(NamedTuple):
    work: str
    ours: str
    against: str = ""
    theirs: str = ""
    ratio: str = ""


Rows = Iterator[Row]


@dataclass(frozen=True)
class Result:
    usage: Usage
    output: str

    @property
    def seconds(self) -> float:
        return self.usage.seconds

    @property
    def memory(self) -> str:
        return f"{self.usage.peak_bytes / 1e9:.1f} GB"

    def __getitem__(self, name: str) -> Any:
        """From the JSON object that the process printed last."""
        return json.loads(self.output.splitlines()[-1])[name]

    def __str__(self) -> str:
        digits = 2 if self.seconds < 1 else 1 if self.seconds < 100 else 0
        return f"{self.seconds:,.{digits}f} s, {self.memory}"


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.papers, self.abstracts = data / "acl-full", data / "acl-abstracts.jsonl.gz"
        # Printed after the main one.
        self.tables: list[str] = []
        scratch.mkdir(parents=True, exist_ok=True)

    def python(self, module: str, *arguments: object, one_core: bool = False) -> Result:
        command, log = [sys.executable, "-m", module, *map(str, arguments)], self.scratch / "log.txt"
        pin = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))]) if one_core else None
        with log.open("a") as errors, tempfile.TemporaryFile("w+") as output:
            print(*command, file=errors, flush=True)
            usage = measure(command, cwd=ROOT, stdout=output, stderr=errors, preexec_fn=pin)
            if usage.exit_code:
                sys.exit(f"{module} ended with {usage.exit_code}. Its message is at the end of {log}.")
            output.seek(0)
            errors.write(printed := output.read())
            return Result(usage, printed)

    def contestant(self, name: str, *arguments: object, one_core: bool = False) -> Result:
        return self.python(f"benchmarks.contestants.{name}", *arguments, one_core=one_core)

    def ttr(self, *arguments: object) -> Result:
        return self.python("ttr_spark", *arguments)

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        return self.scratch / name

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """An input, which is made only once."""
        if not (path := self.scratch / name).exists():
            make(draft := self.fresh(f"unfinished-{name}"))
            draft.rename(path)
        return path

    def logged_run(self, corpus: Path, name: str, *, one_core: bool = False) -> Result:
        return self.contestant("logged_run", corpus, self.fresh(name), one_core=one_core)

    @cached_property
    def whole_run(self) -> Result:
        """The papers with the default settings, into the workspace `papers`."""
        return self.logged_run(self.papers, "papers")


def times(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 3 else 2}f}x"
