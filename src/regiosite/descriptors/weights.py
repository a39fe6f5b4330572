"""A Hugging Face model folder as bytes: its configuration, its vocabulary and its weights."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import safetensors.torch
import torch

from regiosite.errors import RegiositeError

CONFIG, VOCABULARY, WEIGHTS = FILES = ("config.json", "vocab.txt", "model.safetensors")
_OLDER_WEIGHTS = "pytorch_model.bin"

Loaded = TypeVar("Loaded")


def read_folder(folder: Path, load: Callable[[Mapping[str, bytes]], Loaded], kind: str) -> Loaded:
    """What `load` makes of `FILES`. Older weights are read as tensors only, so they can run no code."""
    is_older = (folder / _OLDER_WEIGHTS).is_file() and not (folder / WEIGHTS).is_file()
    needed = (CONFIG, VOCABULARY) if is_older else FILES
    for name in needed:
        if not (folder / name).is_file():
            raise RegiositeError(f"{folder} is not the folder of {kind}: it has no {name}.")
    files = {name: (folder / name).read_bytes() for name in needed}
    try:
        if is_older:
            tensors = torch.load(folder / _OLDER_WEIGHTS, map_location="cpu", weights_only=True)
            files[WEIGHTS] = safetensors.torch.save({name: one.contiguous().clone() for name, one in tensors.items()})
        return load(files)
    except (RegiositeError, PermissionError):
        raise
    except Exception as error:  # JSON, safetensors, torch and transformers each have errors of their own
        raise RegiositeError(f"The files in {folder} are damaged, or are not those of {kind}.") from error
