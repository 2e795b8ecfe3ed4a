"""One writer at a time: `flock` on a file system, and a lease in S3."""

import json
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ttr_spark.errors import TtrError
from ttr_spark.storage import META_FOLDER, Location, reason
from ttr_spark.storage.s3 import S3Path

# Raises if the workspace is no longer this writer's.
CheckHeld = Callable[[], None]

LEASE_SECONDS = 120.0
# Two writers that both found no lease have both written theirs by then, and only the later stands.
SETTLE_SECONDS = 1.0


def lock(root: Location) -> AbstractContextManager[CheckHeld]:
    return _lease(root) if isinstance(root, S3Path) else _flock(root)


@contextmanager
def _flock(root: Path) -> Iterator[CheckHeld]:
    """The system frees the lock when its process dies, so a crash never blocks the next run."""
    import fcntl  # Windows has none, and may still read workspaces.

    try:
        (root / META_FOLDER).mkdir(parents=True, exist_ok=True)
        file = (root / META_FOLDER / "lock").open("w")
    except OSError as error:
        raise _cannot_write(root, error) from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TtrError(f"Another ttr is writing to {root}. Wait for it to end, and try again.") from None
        yield lambda: None


@contextmanager
def _lease(root: S3Path) -> Iterator[CheckHeld]:
    lease = _Lease(root)
    try:
        lease.take()
    except OSError as error:
        raise _cannot_write(root, error) from None
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.wait(LEASE_SECONDS / 6):
            with suppress(OSError, TtrError):  # The next commit's check reports it.
                lease.renew()

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield lease.renew
    finally:
        stopping.set()
        keeper.join()
        with suppress(OSError, TtrError):
            lease.release()


class _Lease:
    def __init__(self, root: S3Path) -> None:
        self._root = root
        self._path = root / META_FOLDER / "lease"
        self._owner = f"{socket.gethostname()}/{uuid.uuid4().hex}"
        self._busy = threading.Lock()

    def take(self) -> None:
        owner, expires = self._read()
        if expires < time.time():
            self._write()
            time.sleep(SETTLE_SECONDS)
            owner, expires = self._read()
        if owner != self._owner:
            raise TtrError(
                f"Another ttr, on {owner.partition('/')[0]}, is writing to {self._root}. Wait for it to end; "
                f"if it has died, its lease runs out in {max(0, expires - time.time()):.0f} s."
            )

    def renew(self) -> None:
        with self._busy:
            self._check()
            self._write()

    def release(self) -> None:
        self._check()
        self._path.unlink()

    def _check(self) -> None:
        if self._read()[0] != self._owner:
            raise TtrError(
                f"This run lost its lease on {self._root} to another ttr, and has stopped. "
                "Run again when that one has ended."
            )

    def _read(self) -> tuple[str, float]:
        try:
            owner, expires = json.loads(self._path.read_bytes())
        except (FileNotFoundError, ValueError):
            return "", 0.0
        return owner, expires

    def _write(self) -> None:
        self._path.write_bytes(json.dumps([self._owner, time.time() + LEASE_SECONDS]).encode())


def _cannot_write(root: Location, error: OSError) -> TtrError:
    return TtrError(f"Cannot write to the workspace {root}: {reason(error)}. Give another folder.")
