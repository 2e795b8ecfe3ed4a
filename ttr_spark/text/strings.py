"""Arrow strings as NumPy bytes and offsets, and back, without a Python object for each."""

import numpy as np
import pyarrow as pa


def to_bytes(strings: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The UTF-8 bytes of a `pa.string()` array without nulls, and the offsets that cut them."""
    if not len(strings):
        return np.empty(0, np.uint8), np.zeros(1, np.int32)
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(strings) + 1, 4 * strings.offset)
    data = np.frombuffer(data_buffer or b"", np.uint8)
    return data[offsets[0] : offsets[-1]], offsets - offsets[0]


def from_bytes(data: np.ndarray, offsets: np.ndarray) -> pa.Array:
    """The inverse of `to_bytes`."""
    offset_buffer = pa.py_buffer(np.ascontiguousarray(offsets, np.int32))
    return pa.StringArray.from_buffers(len(offsets) - 1, offset_buffer, pa.py_buffer(data))


def substrings(data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The strings `data[start:end]`, for spans that are in order and do not overlap."""
    offsets = np.zeros(2 * len(starts) + 1, np.int32)
    offsets[1::2], offsets[2::2] = starts, ends
    gaps_and_spans = from_bytes(data, offsets)
    return gaps_and_spans.take(np.arange(1, len(offsets), 2, dtype=np.int32))
