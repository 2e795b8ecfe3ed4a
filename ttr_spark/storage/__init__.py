"""Where things are kept: a path on a file system, or one in an S3 bucket. No Spark here."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.dataset as ds

from ttr_spark.errors import TtrError
from ttr_spark.storage.s3 import S3Path
from ttr_spark.storage.s3_access import find_access

Location = Path | S3Path
# What marks a folder as a workspace.
META_FOLDER = "_ttr"


def locate(location: str | Location, what: str) -> Location:
    """From what a user wrote. `what` names it in errors."""
    if isinstance(location, S3Path):
        return location
    text = str(location)
    if not text:
        raise TtrError(f"The {what} is an empty string. Give a path.")
    if text.startswith("file:"):
        text = unquote(urlsplit(text).path)
    elif re.match(r"\w+://[^/]*@|s3a?://[^/]*:", text):
        raise TtrError(f"The {what}'s URI seems to hold credentials. Give those as AWS_* or Spark settings.")
    elif found := re.fullmatch(r"s3a?://([^/]+)/*(.*?)/*", text):
        return S3Path(found[1], found[2], find_access(found[1]))
    elif "://" in text:
        raise TtrError(f"The {what} {text} is not a path or an s3a:// URI, and ttr reads no other storage.")
    return Path(text).expanduser().resolve()


def read_bytes(location: str | Location, what: str) -> bytes:
    try:
        return locate(location, what).read_bytes()
    except OSError as error:
        raise TtrError(f"Cannot read the {what} {location}: {reason(error)}. Check the path.") from None


def reason(error: OSError) -> str:
    return os.strerror(error.errno) if error.errno else str(error).rstrip(".")


def write_whole(location: Location, data: bytes) -> None:
    """Readers see all of the file or none of it."""
    if isinstance(location, S3Path):
        location.write_bytes(data)
        return
    draft = location.with_name(".draft")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.rename(location)


def remove_folder(location: Location) -> None:
    if isinstance(location, S3Path):
        location.filesystem.delete_dir(location.path)
    else:
        shutil.rmtree(location)


def spark_uri(location: Location) -> str:
    # With no scheme, a cluster would look in its default file system.
    return str(location) if isinstance(location, S3Path) else f"file:{location}"


def parquet_dataset(files: Sequence[Location], schema: pa.Schema) -> ds.Dataset:
    remote = [file for file in files if isinstance(file, S3Path)]
    if remote:
        return ds.dataset([file.path for file in remote], schema, "parquet", remote[0].filesystem)
    return ds.dataset(list(map(str, files)), schema, "parquet")
