"""The public sets, and the user's cache of them."""

import csv
import hashlib
import os
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs

from regiosite.errors import RegiositeError
from regiosite.files import replacing

PUBLIC_ADDRESS = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class PinnedFile:
    repository: str
    commit: str
    path: str
    sha256: str

    def under(self, folder: Path) -> Path:
        return folder / self.repository / self.path

    def is_intact(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


@dataclass(frozen=True)
class DataSet:
    name: str
    contents: str
    credit: str

    @property
    def files(self) -> list[PinnedFile]:
        return _pinned_files()[self.name]

    @property
    def is_cached(self) -> bool:
        return all(file.under(cache_folder()).is_file() for file in self.files)

    def paths(self) -> dict[str, Path]:
        """The cached files, by file name."""
        if not self.is_cached:
            raise RegiositeError(f"The {self.name} set is not on this machine. Run: regiosite data {self.name}")
        return {Path(file.path).name: file.under(cache_folder()) for file in self.files}

    def fetch(self, folder: Path | None = None, address: str = PUBLIC_ADDRESS) -> None:
        """Bring each file into the cache, from `folder` (laid out as owner/repository/path) or else by download."""
        for file in self.files:
            target = file.under(cache_folder())
            if not file.is_intact(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as draft:
                    origin = _copy(file, folder, draft) if folder else _download(file, address, draft)
                    if not file.is_intact(draft):
                        raise RegiositeError(f"{origin} is not the pinned file: its checksum differs.")


_ROCHE = "Nippa, Atz et al. (Roche, ETH Zurich, LMU Munich), github.com/ETHmodlab/lsfml"
DATA_SETS = {
    entry.name: entry
    for entry in [
        DataSet("roche-literature", "1,301 borylations from 38 publications", _ROCHE),
        DataSet("roche-paper", "The same as the T5Chem paper chose them: one row for each product", _ROCHE),
        DataSet("roche-plates", "956 Ir borylation plate experiments, with failures", _ROCHE),
        DataSet("sobo", "Undirected Ir borylations with isomer ratios", "Caldeweyher et al., doi:10.1021/jacs.3c04986"),
        DataSet(
            "ruthenium",
            "256 ruthenium-catalysed reactions, with DFT descriptors",
            "Chen, Zhang, Hong and Ackermann, doi:10.1038/s44160-025-00770-2",
        ),
        DataSet(
            "patents",
            "3,242 aromatic substitutions from patents",
            "Guan et al., doi:10.1039/D0SC04823B; patents mined by Lowe",
        ),
        DataSet("jensen", "535 electrophilic halogenations", "Kromann et al., doi:10.1039/C7SC04156J"),
        DataSet("minisci", "130 Minisci reactions in SURF", "Roche, github.com/alexarnimueller/surf"),
        DataSet("drugs", "1,344 drugs, unlabelled", _ROCHE),
        DataSet(
            "molecules",
            "Unlabelled molecules from ChEMBL, ZINC and USPTO-50k, for the descriptor network",
            "github.com/wengong-jin/hgraph2graph, wengong-jin/icml18-jtnn and pandegroup/reaction_prediction_seq2seq",
        ),
        DataSet(
            "pretraining",
            "Molecules from ChEMBL, ZINC and PubChem and reactions from patents, for the language model",
            "github.com/wengong-jin/hgraph2graph, wengong-jin/icml18-jtnn, pandegroup/reaction_prediction_seq2seq "
            "and HelloJocelynLu/t5chem",
        ),
    ]
}


def data_set(name: str) -> DataSet:
    if name.lower() not in DATA_SETS:
        raise RegiositeError(f"There is no data set {name!r}. There are: {', '.join(DATA_SETS)}.")
    return DATA_SETS[name.lower()]


def cache_folder() -> Path:
    return Path(os.environ.get("REGIOSITE_CACHE") or platformdirs.user_cache_path("regiosite", appauthor=False))


@cache
def _pinned_files() -> dict[str, list[PinnedFile]]:
    files: dict[str, list[PinnedFile]] = {}
    with Path(__file__).with_name("files.tsv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            files.setdefault(row.pop("set"), []).append(PinnedFile(**row))
    return files


def _copy(file: PinnedFile, folder: Path, target: Path) -> Path:
    origin = file.under(folder)
    if not origin.is_file():
        raise RegiositeError(f"There is no file {origin}.")
    shutil.copyfile(origin, target)
    return origin


def _download(file: PinnedFile, address: str, target: Path) -> str:
    from http.client import HTTPException
    from urllib.request import urlopen

    url = f"{address.rstrip('/')}/{file.repository}/{file.commit}/{file.path}"
    try:
        with urlopen(url, timeout=60) as reply, target.open("wb") as saved:
            shutil.copyfileobj(reply, saved)
    except (OSError, HTTPException) as error:
        raise RegiositeError(
            f"{url} could not be downloaded ({error}). With a local copy, use --from FOLDER."
        ) from error
    return url
