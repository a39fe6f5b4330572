"""Opening a text file, gzipped or not, in whichever encoding it was saved."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from regiosite.errors import RegiositeError
from regiosite.formats.limits import MAX_RECORD_LENGTH, require_plausible_packing, too_long


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    # Any block of plain ASCII fits every encoding, and a whole file may not fit in memory.
    sample = max(blocks(path), key=lambda block: not block.isascii(), default=b"")
    sample += b" " * (len(sample) % 2)  # a block of UTF-16 ends in the middle of its line break
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise RegiositeError(f"{path.name} is not a text file in UTF-8, UTF-16 or Windows-1252.")
    try:
        with io.TextIOWrapper(_open_bytes(path), "utf-8-sig" if match.encoding == "utf_8" else match.encoding) as file:
            yield file
    except UnicodeError as error:
        raise RegiositeError(f"{path.name} mixes text encodings, or is cut short. Save it as UTF-8.") from error


def blocks(path: Path) -> Iterator[bytes]:
    """The unpacked bytes, in pieces that end with a line."""
    try:
        with _open_bytes(path) as file:
            while block := file.read(1 << 16) + file.readline(MAX_RECORD_LENGTH):
                require_plausible_packing(path, file.tell())
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RegiositeError(f"{path.name} is a gzip file that is damaged or cut short.") from error


def bounded_lines(file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_LENGTH + 1), ""), 1):
        if len(line) > MAX_RECORD_LENGTH:
            raise RegiositeError(too_long(f"Line {number}"))
        yield line


def text_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not empty, trimmed, each with its number."""
    with open_text(path) as file:
        yield from ((number, line.strip()) for number, line in enumerate(bounded_lines(file), 1) if line.strip())


def sections(lines: Iterable[str], starts: Callable[[str], bool], limit: int) -> Iterator[tuple[int, list[str] | None]]:
    """Runs of lines, each with the number of its first; None for a run of more than `limit` characters."""
    first, size = 1, 0
    kept: list[str] = []
    for number, line in enumerate(lines, 1):
        if size and starts(line):
            yield first, kept if size <= limit else None
            first, size, kept = number, 0, []
        size += len(line)
        if size <= limit:
            kept.append(line.rstrip("\n"))
    if size:
        yield first, kept if size <= limit else None


def _open_bytes(path: Path) -> io.BufferedReader | gzip.GzipFile:
    with path.open("rb") as file:
        is_packed = file.read(2) == b"\x1f\x8b"
    return gzip.GzipFile(path) if is_packed else path.open("rb")
