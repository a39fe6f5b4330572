"""Files of any format as bare SMILES and reaction SMILES, for pretraining."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rdkit import Chem, rdBase

from regiosite.errors import RegiositeError
from regiosite.formats.headers import NO_HINTS, Hints
from regiosite.formats.reading import scan_records
from regiosite.formats.records import Record
from regiosite.formats.schemes import as_text, parsed

UNREADABLE = "?"  # no SMILES, so the record is counted among those left out


def structure_texts(paths: Iterable[Path], hints: Hints = NO_HINTS) -> Iterator[str]:
    """One for each record. A table's row gives only its substrate or its reaction SMILES."""
    for path in paths:
        for record in scan_records(path, hints):
            try:
                yield UNREADABLE if record.error else _text(record)
            except RegiositeError:
                yield UNREADABLE


def _text(record: Record) -> str:
    if record.scheme is None:
        return as_text(record.substrate)
    scheme = parsed(record.scheme)
    with rdBase.BlockLogs():  # an agent that is only named is left out
        agents = [text for _, agent in scheme.agents if Chem.MolFromSmiles(text := as_text(agent))]
    return ">".join(map(".".join, (map(as_text, scheme.reactants), agents, map(as_text, scheme.products))))
