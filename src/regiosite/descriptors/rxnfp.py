"""RXNFP (Schwaller et al., doi:10.1038/s42256-020-00284-w): a BERT's first state, from weights that the user brings."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence

import numpy as np
import safetensors.torch
import torch
from transformers import BertConfig, BertModel

from regiosite.descriptors.weights import CONFIG, FILES, VOCABULARY, WEIGHTS
from regiosite.errors import RegiositeError
from regiosite.progress import Progress, silent

_TOKEN = re.compile(r"\[[^\]]*\]|Br|Cl|%\(\d+\)|%\d\d|>>|.")
_REMEMBERED = 50_000
_known: dict[tuple[str, str], np.ndarray] = {}  # cross-validation asks for the same reactions in every fold


class Rxnfp:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = {name: files[name] for name in FILES}
        self._numbers = {token: number for number, token in enumerate(files[VOCABULARY].decode().splitlines())}
        self._bert = BertModel(BertConfig(**json.loads(files[CONFIG])), add_pooling_layer=False).eval()
        weights = {
            name.removeprefix("bert."): values for name, values in safetensors.torch.load(files[WEIGHTS]).items()
        }
        self._bert.load_state_dict({name: weights[name] for name in self._bert.state_dict()})
        self._name = hashlib.sha256(b"".join(self.files.values())).hexdigest()

    def tokens(self, reaction: str) -> list[int]:
        """Of `reactants>agents>products`, written as RXNFP was trained: the agents among the reactants."""
        reactants, agents, products = reaction.split(">")
        words = ["[CLS]", *_TOKEN.findall(f"{reactants}.{agents}".rstrip(".") + f">>{products}"), "[SEP]"]
        if len(words) > (limit := self._bert.config.max_position_embeddings):
            raise RegiositeError(f"Too long for RXNFP: {len(words):,} tokens, where the limit is {limit}.")
        return [self._numbers.get(word, self._numbers["[UNK]"]) for word in words]

    @torch.inference_mode()
    def fingerprints(self, reactions: Sequence[str], progress: Progress = silent) -> np.ndarray:
        found = []
        for done, reaction in enumerate(reactions):
            progress("Making fingerprints", done, len(reactions))
            if (key := (self._name, reaction)) not in _known:
                if len(_known) >= _REMEMBERED:
                    _known.clear()
                _known[key] = self._bert(torch.tensor([self.tokens(reaction)])).last_hidden_state[0, 0].numpy().copy()
            found.append(_known[key])
        return np.array(found)
