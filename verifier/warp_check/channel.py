"""The socket to the worker. worker/verify/python.h describes the messages."""

import struct
from collections.abc import Sequence

DESCRIPTOR = 3
LENGTH = struct.Struct("=Q")


class Fault(Exception):
    """What is wrong with a record, in words for the user."""


class Channel:
    def __init__(self) -> None:
        self._incoming = open(DESCRIPTOR, "rb", closefd=False)  # noqa: SIM115 (kept for good)
        self._outgoing = open(DESCRIPTOR, "wb", closefd=False)  # noqa: SIM115

    def receive(self) -> list[bytes]:
        left = self._length()
        fields = []
        while left > 0:
            fields.append(self._incoming.read(self._length()))
            left -= LENGTH.size + len(fields[-1])
        return fields

    def answer(self, fields: Sequence[str | bytes] = (), fault: str = "") -> None:
        parts = [
            field.encode(errors="replace") if isinstance(field, str) else field
            for field in [fault, *fields]
        ]
        self._outgoing.write(LENGTH.pack(sum(LENGTH.size + len(part) for part in parts)))
        for part in parts:
            self._outgoing.writelines([LENGTH.pack(len(part)), part])
        self._outgoing.flush()

    def _length(self) -> int:
        length: int = LENGTH.unpack(self._incoming.read(LENGTH.size))[0]
        return length
