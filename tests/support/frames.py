"""The frames of docs/protocol.md, written and read without farm's code."""

import struct

JOB, DATA, PULSE, DONE, FAILED = range(1, 6)

_NUMBER_WIDTHS = {0xCC: 1, 0xCD: 2, 0xCE: 4, 0xCF: 8}
_LENGTH_WIDTHS = {0xC4: 1, 0xC5: 2, 0xC6: 4}


def _pack(value):
    if isinstance(value, bytes):
        return struct.pack(">BI", 0xC6, len(value)) + value
    return struct.pack(">BQ", 0xCF, value)


def framed(body):
    return struct.pack("<I", len(body)) + body


def frame(*values):
    return framed(b"".join(map(_pack, values)))


def read_frame(stream):
    """The values of the next frame in a binary file."""
    body = stream.read(*struct.unpack("<I", stream.read(4)))
    values = []
    while body:
        marker, body = body[0], body[1:]
        if marker < 0x80:
            values.append(marker)
            continue
        width = (_NUMBER_WIDTHS | _LENGTH_WIDTHS)[marker]
        value, body = int.from_bytes(body[:width], "big"), body[width:]
        if marker in _LENGTH_WIDTHS:
            value, body = body[:value], body[value:]
        values.append(value)
    return values
