"""Dataclasses that hold arrays, as bytes and back. Reading them runs no code."""

import io

import msgspec
import numpy as np


def _encoded(array: object) -> object:
    if isinstance(array, np.generic):
        return array.item()
    np.save(stream := io.BytesIO(), np.asarray(array), allow_pickle=False)
    return stream.getvalue()


def _decoded(kind: type, content: bytes) -> object:
    return np.load(io.BytesIO(content), allow_pickle=False)


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_encoded)


def unpack[Value](content: bytes, kind: type[Value]) -> Value:
    return msgspec.msgpack.decode(content, type=kind, dec_hook=_decoded)
