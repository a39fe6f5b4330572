"""The public molecules and reactions that the language model is pretrained on."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from regiosite.formats.datasets.catalogue import cache_folder, data_set


def public_texts() -> Iterator[str]:
    """Each is a SMILES or a reaction SMILES."""
    entry = data_set("pretraining")
    paths = entry.paths()
    for file in entry.files:
        if file.path.endswith(".txt"):
            yield from _lines(file.under(cache_folder()))
    for part in ("train", "valid", "test"):
        # This copy of USPTO-50k is for retrosynthesis: a source is a class and a product. Spaces part the characters.
        for source, target in zip(_lines(paths[f"{part}_sources"]), _lines(paths[f"{part}_targets"]), strict=True):
            yield "".join([*target.split(), ">>", *source.split()[1:]])
    with tarfile.open(paths["sample_data.tar.bz2"]) as samples:
        for member in samples:
            # The classification sample has whole reactions, which those for products and reagents repeat.
            wanted = any(map(Path(member.name).match, ("pretrain/*.txt", "classification/*.source")))
            if wanted and (sample := samples.extractfile(member)):
                yield from sample.read().decode().split()


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()
