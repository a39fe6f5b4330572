"""Character tokens, numbered by T5Chem's rule so that its checkpoints and ours are interchangeable."""

import re
import string
from collections.abc import Iterable, Sequence

import numpy as np

from regiosite.errors import RegiositeError

END, PAD = "</s>", "<pad>"
BLANKS = tuple(f"<extra_token_{number}>" for number in range(9))  # each hides one character in pretraining
YIELD, PRODUCT, FILL_MASK, CLASSIFICATION, REAGENTS, REACTANTS = PREFIXES = (
    "Yield:",
    "Product:",
    "Fill-Mask:",
    "Classification:",
    "Reagents:",
    "Reactants:",
)
SIZE = 100

_LISTED = ("<s>", END, "<unk>", PAD, "<mask>", *string.ascii_letters, *string.digits, *"()[]=#$:/\\.+-@%*><")
_TOKEN = re.compile("|".join(map(re.escape, (*BLANKS, *PREFIXES, END))) + "|.", re.DOTALL)


class Vocabulary:
    def __init__(self, listed: Sequence[str] = _LISTED) -> None:
        """`listed` are the lines of a vocab.txt. The blanks and the task prefixes follow them."""
        self.listed = tuple(listed)
        self.numbers = {token: number for number, token in enumerate((*listed, *BLANKS, *PREFIXES))}
        self.characters = {number: token for token, number in self.numbers.items() if len(token) == 1}

    def encode(self, text: str) -> list[int]:
        try:
            return [self.numbers[token] for token in _TOKEN.findall(text)]
        except KeyError as error:
            raise RegiositeError(f"This language model has no token for the character {error}.") from error

    def padded(self, texts: Sequence[str]) -> np.ndarray:
        rows = list(map(self.encode, texts))
        longest = max(map(len, rows))
        return np.array([row + [self.numbers[PAD]] * (longest - len(row)) for row in rows], np.int64)

    def decode(self, numbers: Iterable[int]) -> str:
        return "".join(self.characters.get(number, "") for number in numbers)
