"""Reading a corpus file from memory."""

import io

from ttr_spark.formats.corpus import read_records
from ttr_spark.formats.records import Columns, Record


def read(name, content, **columns):
    data = content.encode() if isinstance(content, str) else content
    return list(read_records(name, io.BytesIO(data), Columns(**columns)))


def outcomes(name, content, **columns):
    """The text of each record and the reason of each reject."""
    return [item.text if isinstance(item, Record) else item.reason for item in read(name, content, **columns)]
