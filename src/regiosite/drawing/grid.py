"""Shaded molecules in headed rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from regiosite.chem.depiction import depict
from regiosite.chem.molecule import Molecule
from regiosite.figure import GREY, Figure, Text

_HEADING = 26


class Cell(NamedTuple):
    molecule: Molecule
    shades: Mapping[int, float]  # by atom, from 0 to 1
    caption: str


def molecule_grid(rows: Mapping[str, Sequence[Cell]], width: int, height: int, values: bool) -> Figure:
    """`width` and `height` are a molecule's. With `values`, shades also show as percentages."""
    row_height = height + 2 * _HEADING
    sheet = Figure(width * max(1, *map(len, rows.values())), row_height * len(rows))
    for row, (heading, cells) in enumerate(rows.items()):
        top = row * row_height + _HEADING
        sheet.parts.append(Text(10, top - _HEADING / 2, heading, 14, bold=True))
        for column, (molecule, shades, caption) in enumerate(cells):
            middle = (column + 0.5) * width
            drawn = depict(molecule, shades, numbered=(), values=values, fit=(width, height))
            sheet.place(drawn, middle - drawn.width / 2, top + (height - drawn.height) / 2)
            sheet.parts.append(Text(middle, top + height + 6, caption, 13, GREY, "middle"))
    return sheet
