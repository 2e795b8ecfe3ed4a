"""How far a compressed file may expand."""

import gzip
import io
from typing import BinaryIO, cast

from ttr_spark.formats.records import UnreadableFileError

GZIP_SIGNATURE = b"\x1f\x8b"
MAX_EXPANSION = 200
# Below this size, no ratio does harm.
_SMALL_BYTES = 64 * 2**20


def check_expansion(packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > max(_SMALL_BYTES, MAX_EXPANSION * packed_bytes):
        detail = (
            f"The file expands to over {MAX_EXPANSION} times its size. If that is right, unpack it yourself."
        )
        raise UnreadableFileError("too_large", detail)


def open_gzip(stream: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, _BoundedGzip(stream))


class _BoundedGzip(gzip.GzipFile):
    """Gzip does not state its size, so that is checked as it is read."""

    def __init__(self, packed: BinaryIO) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._packed = packed

    def read(self, size: int | None = -1) -> bytes:
        whole = io.BytesIO()
        while piece := self.read1(2**20 if size is None or size < 0 else min(2**20, size - whole.tell())):
            whole.write(piece)
        return whole.getvalue()

    def read1(self, size: int = -1) -> bytes:
        piece = super().read1(size)
        check_expansion(self._packed.tell(), self.tell())
        return piece

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read1(2**20):
            pass
        return super().seek(offset, whence)
