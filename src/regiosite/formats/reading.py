"""The records of a file, in whichever format its contents show."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from regiosite.errors import RegiositeError
from regiosite.formats import open_reaction, t5chem
from regiosite.formats.cdxml import cdxml_records
from regiosite.formats.delimited import delimited_rows, header_separator
from regiosite.formats.headers import NO_HINTS, Hints, header_score
from regiosite.formats.layouts import HEADER_SEARCH_ROWS, table_records
from regiosite.formats.molfile import COUNTS_LINE
from regiosite.formats.rdfile import rdfile_records
from regiosite.formats.records import Record, Tell, unheard
from regiosite.formats.rxn import rxn_records
from regiosite.formats.schemes import resolve
from regiosite.formats.sdf import sdf_records
from regiosite.formats.smiles_list import is_smiles_list, smiles_records
from regiosite.formats.text import bounded_lines, open_text

_SAVE_AS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as .xlsx, without a password",
    b"VjCD": "a binary ChemDraw file. Save it as CDXML",
}
_SMILES_SUFFIXES = (".smi", ".smiles", ".cxsmiles", ".ism", ".can", ".rsmi")


def read_records(path: Path, hints: Hints = NO_HINTS, tell: Tell = unheard) -> Iterator[Record]:
    return map(resolve, scan_records(path, hints, tell))


def file_of(path: Path, hints: Hints, tell: Tell) -> Path:
    """The path itself; for a T5Chem folder, its part for training or, where no labels are wanted, for testing."""
    part = t5chem.part_of(path, "train" if hints.labels else "test")
    if part:
        tell(f"Reading {part.name} of this T5Chem folder. For another part, name its .source file.")
    return part or path


def scan_records(path: Path, hints: Hints = NO_HINTS, tell: Tell = unheard) -> Iterator[Record]:
    """Quickly, as no structure is parsed: a record may still hold a scheme to `resolve`."""
    path = file_of(path, hints, tell)
    if not path.is_file():
        raise RegiositeError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in _SAVE_AS:
        raise RegiositeError(f"{path.name} is {_SAVE_AS[magic]}.")
    if suffix in open_reaction.SUFFIXES:
        yield from open_reaction.ord_records(path, suffix)
    elif path.suffix.lower() in t5chem.SUFFIXES:
        yield from t5chem.t5chem_records(path, hints.labels, tell)
    elif magic == b"PK\x03\x04":
        from regiosite.formats.workbook import workbook_rows

        yield from table_records(workbook_rows(path, hints, tell), hints)
    else:
        with open_text(path) as text:
            yield from _text_records(text, suffix, hints, tell)


def _text_records(file: TextIO, suffix: str, hints: Hints, tell: Tell) -> Iterator[Record]:
    opening = file.read(4096)
    file.seek(0)
    if suffix == ".cdxml" or (opening.lstrip().startswith("<") and "<CDXML" in opening):
        return cdxml_records(file, tell)
    lines = bounded_lines(file)
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    lines = chain(head, lines)
    if keyword := re.search(r"^\$(RDFILE|RFMT|MFMT|RXN)\b", "".join(head[:3]), re.MULTILINE):
        return rxn_records(lines) if keyword[1] == "RXN" else rdfile_records(lines, hints)
    is_table = suffix in (".csv", ".tsv")
    if suffix in (".sdf", ".sd", ".mol") or (not is_table and any(map(COUNTS_LINE.match, head[:5]))):
        return sdf_records(lines, hints)
    if suffix in (".rxn", ".rdf"):
        raise RegiositeError(f"The file does not begin with {'$RXN' if suffix == '.rxn' else '$RDFILE'}.")
    if not is_table and not _has_table_header(head, hints) and (suffix in _SMILES_SUFFIXES or is_smiles_list(head)):
        return smiles_records(lines)
    return table_records(delimited_rows(lines, hints), hints)


def _has_table_header(head: list[str], hints: Hints) -> bool:
    """A header parted by spaces, as in "SMILES Name", is a list's."""
    lines = [line for line in head if not line.startswith("#")]
    mark = header_separator(lines, hints)
    if mark is None:
        return False
    return any((mark in line or len(line.split()) == 1) and header_score(line.split(mark), hints) for line in lines)
