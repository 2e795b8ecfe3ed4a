"""An object or a prefix in S3, with the few methods of `pathlib.Path` that ttr uses."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import BinaryIO, Literal, Self, cast

from pyarrow import fs

from ttr_spark.storage.s3_access import S3Access


@dataclass(frozen=True, order=True)
class S3Path:
    bucket: str
    key: str
    access: S3Access = field(compare=False)

    def __str__(self) -> str:
        return f"s3a://{self.path}"

    def __truediv__(self, name: str) -> Self:
        return replace(self, key=f"{self.key}/{name}".lstrip("/"))

    @property
    def path(self) -> str:
        """As Arrow names it."""
        return f"{self.bucket}/{self.key}".rstrip("/")

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def filesystem(self) -> fs.FileSystem:
        return _connect(self.access)

    def info(self) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return bool(self.info().type != fs.FileType.NotFound)

    def is_dir(self) -> bool:
        return bool(self.info().type == fs.FileType.Directory)

    def listing(self, recursive: bool) -> Iterator[tuple[Self, fs.FileInfo]]:
        selector = fs.FileSelector(self.path, allow_not_found=True, recursive=recursive)
        for info in self.filesystem.get_file_info(selector):
            yield replace(self, key=info.path.partition("/")[2]), info

    def iterdir(self) -> Iterator[Self]:
        return (path for path, _ in self.listing(recursive=False))

    def open(self, mode: Literal["rb", "wb"]) -> BinaryIO:
        if mode == "wb":
            return cast(BinaryIO, self.filesystem.open_output_stream(self.path, compression=None))
        return cast(BinaryIO, self.filesystem.open_input_file(self.path))

    def read_bytes(self) -> bytes:
        with self.open("rb") as stream:
            return stream.read()

    def write_bytes(self, data: bytes) -> None:
        with self.open("wb") as stream:
            stream.write(data)

    def unlink(self) -> None:
        self.filesystem.delete_file(self.path)


@cache
def _connect(access: S3Access) -> fs.FileSystem:
    return fs.S3FileSystem(
        access_key=access.access_key,
        secret_key=access.secret_key,
        session_token=access.session_token,
        region=access.region,
        endpoint_override=access.endpoint,
        connect_timeout=10,
        request_timeout=60,
    )
