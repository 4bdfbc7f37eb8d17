"""Checks hello.png: a green disc of radius 80 about (160, 100), with a white tick, on white."""

import struct
import sys
import zlib
from pathlib import Path

WIDTH, HEIGHT = 320, 200
GREEN, WHITE = bytes([36, 160, 110, 255]), bytes([255] * 4)
EXPECTED = {(160, 22): GREEN, (237, 100): GREEN, (160, 18): WHITE, (242, 100): WHITE, (173, 100): WHITE}


def rows_of(png: bytes) -> list[bytearray]:
    """Decodes 8-bit RGBA, behind a first pixel of zeros in each row."""
    compressed, offset = b"", 8
    while offset < len(png):
        length, kind = struct.unpack_from(">I4s", png, offset)
        compressed += png[offset + 8 : offset + 8 + length] if kind == b"IDAT" else b""
        offset += length + 12
    data, stride = zlib.decompress(compressed), 1 + 4 * WIDTH
    rows = [bytearray(4 + 4 * WIDTH)]
    for start in range(0, len(data), stride):
        above, row = rows[-1], bytearray(4) + data[start + 1 : start + stride]
        for index in range(4, len(row)):
            left, up, corner = row[index - 4], above[index], above[index - 4]
            distances = [abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)]
            paeth = (left, up, corner)[distances.index(min(distances))]
            row[index] = (row[index] + (0, left, up, (left + up) // 2, paeth)[data[start]]) % 256
        rows.append(row)
    return rows[1:]


def main() -> None:
    png = Path("hello.png").read_bytes()
    if struct.unpack_from(">IIBB", png, 16) != (WIDTH, HEIGHT, 8, 6):
        sys.exit("hello.png has the wrong size or format")
    rows = rows_of(png)
    for (x, y), expected in EXPECTED.items():
        if (pixel := rows[y][4 + 4 * x :][:4]) != expected:
            sys.exit(f"pixel ({x}, {y}) of hello.png is {pixel.hex()}, not {expected.hex()}")


if __name__ == "__main__":
    main()
