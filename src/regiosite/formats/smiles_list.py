"""Lists with one SMILES or reaction SMILES to a line, as in a `.smi` file."""

from collections.abc import Iterable, Iterator

from regiosite.formats.headers import header_score, is_structure
from regiosite.formats.reaction_smiles import reaction_scheme
from regiosite.formats.records import Record


def smiles_records(lines: Iterable[str]) -> Iterator[Record]:
    """A SMILES, perhaps a CXSMILES tail, then a name. Tabs part the name from further columns."""
    is_first = True
    for number, line in enumerate(lines, 1):
        smiles, *rest = line.split(maxsplit=1) or [""]
        if not smiles or smiles.startswith("#"):
            continue
        is_header, is_first = is_first and header_score([smiles]), False
        if is_header:
            continue
        text = "".join(rest)
        if text.startswith("|") and text.count("|") > 1:
            tail, text = text[1:].split("|", 1)
            smiles = f"{smiles} |{tail}|"
        name, *others = map(str.strip, text.strip().split("\t"))
        columns = {f"column {place}": cell for place, cell in enumerate(others, 3)}
        scheme = reaction_scheme(smiles)
        yield Record(number, name, "" if scheme else smiles, columns=columns, scheme=scheme)


def is_smiles_list(head: Iterable[str]) -> bool:
    """Whether at least half of the lines begin with a structure and a space."""
    firsts = [words[0] for line in head if (words := line.split(maxsplit=1)) and not line.startswith("#")]
    firsts = firsts[bool(header_score(firsts[:1])) :]
    return bool(firsts) and 2 * sum(map(is_structure, firsts)) >= len(firsts)
