"""Spark's `xxhash64` of strings, in NumPy: XXH64 (Yann Collet) with the seed 42."""

import numpy as np
import pyarrow as pa

from ttr_spark.text.strings import to_bytes

_U = np.uint64
_PRIMES = (0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5)
_P1, _P2, _P3, _P4, _P5 = map(_U, _PRIMES)
_SEED = 42
_STRIPE = 32


def xxhash64(strings: pa.Array) -> np.ndarray:
    data, offsets = to_bytes(strings)
    padded = np.append(data, np.zeros(8, np.uint8))
    # The eight bytes that start at each byte.
    words = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    places, ends = offsets[:-1].astype(np.int64), offsets[1:]
    hashes = np.full(len(places), _P5 + _U(_SEED))
    long = np.flatnonzero(ends - places >= _STRIPE)
    hashes[long], places[long] = _stripes(words, places[long], ends[long])
    hashes += np.diff(offsets).astype(_U)
    for size in (8, 4, 1):
        rows = np.flatnonzero(ends - places >= size)
        while len(rows):
            hashes[rows] = _absorb(hashes[rows], words[places[rows]] & _U(256**size - 1), size)
            places[rows] += size
            rows = rows[ends[rows] - places[rows] >= size]
    hashes = (hashes ^ (hashes >> _U(33))) * _P2
    hashes = (hashes ^ (hashes >> _U(29))) * _P3
    return (hashes ^ (hashes >> _U(32))).view(np.int64)


def _stripes(words: np.ndarray, places: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts = [(_SEED + start) % 2**64 for start in (_PRIMES[0] + _PRIMES[1], _PRIMES[1], 0, -_PRIMES[0])]
    lanes = np.tile(np.array(starts, _U), (len(places), 1))
    while len(rows := np.flatnonzero(ends - places >= _STRIPE)):
        lanes[rows] = _round(lanes[rows], words[places[rows, None] + np.arange(0, _STRIPE, 8)])
        places[rows] += _STRIPE
    hashes = np.zeros(len(places), _U)
    for lane, bits in zip(lanes.T, (1, 7, 12, 18), strict=True):
        hashes += _rotate(lane, bits)
    for lane in lanes.T:
        hashes = (hashes ^ _round(_U(0), lane)) * _P1 + _P4
    return hashes, places


def _absorb(hashes: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    if size == 8:
        return _rotate(hashes ^ _round(_U(0), values), 27) * _P1 + _P4
    if size == 4:
        return _rotate(hashes ^ (values * _P1), 23) * _P2 + _P3
    return _rotate(hashes ^ (values * _P5), 11) * _P1


def _round(lanes: np.ndarray | np.uint64, values: np.ndarray) -> np.ndarray:
    return _rotate(lanes + values * _P2, 31) * _P1


def _rotate(values: np.ndarray, bits: int) -> np.ndarray:
    return (values << _U(bits)) | (values >> _U(64 - bits))
