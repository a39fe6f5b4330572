"""Times every command and interface on small and large inputs, and prints Markdown tables.

    regiosite data molecules
    pip install --no-deps drfp        # optional: the yardstick for one core
    python benchmarks/speed.py        # under three minutes; or name a long part: million, training, curation
    python benchmarks/speed.py language    # the T5 modes; first `regiosite data roche-paper`

Commands are timed from start to exit. CPU time includes their worker processes.
"""

import argparse
import os
import platform
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import speed_inputs as inputs
import t5_speed

SMILES = "COc1ccc2c(c1)c(CC(=O)O)c(C)n2C(=O)c1ccc(Cl)cc1"
MODEL = ("--reaction", "borylation")
FEW = ("--columns", "id,rank,atom_index,probability,familiarity")
SMALL, LARGE, FOR_DRFP, FOR_T5 = 100, 8000, 60, 500

BULK_CALL = """
import csv, sys, regiosite
from regiosite.model.rows import prediction_rows
model = regiosite.load(sys.argv[2])
answers = model.predict([row["smiles"] for row in csv.DictReader(open(sys.argv[1]))])
rows = [prediction_rows(answer, model.fields, 3) for answer in answers]
"""
DRFP = """
import sys, time
from drfp import DrfpEncoder
start = time.perf_counter()
DrfpEncoder.encode(sys.stdin.read().split(), n_folded_length=256)
print(time.perf_counter() - start)
"""


@dataclass
class Timing:
    seconds: float
    cpu: float
    memory: list[float]  # of the largest process, in MB, at even intervals


def python(*arguments: object, one_core: bool = False) -> Timing:
    before, start, memory = os.times(), time.perf_counter(), []
    with open("log", "w") as log:
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=log)
    watched = psutil.Process(process.pid)
    if one_core and hasattr(watched, "cpu_affinity"):
        watched.cpu_affinity(watched.cpu_affinity()[:1])
    waiting = threading.Thread(target=process.wait)  # joining it returns at the exit, where polling would be late
    waiting.start()
    while waiting.is_alive():
        with suppress(psutil.Error):
            memory.append(max(one.memory_info().rss for one in [watched, *watched.children()]) / 1e6)
        waiting.join(0.1)
    seconds, after = time.perf_counter() - start, os.times()
    if process.returncode:
        sys.exit(f"{arguments} failed:\n{Path('log').read_text('utf-8')}")
    return Timing(seconds, sum(after[2:4]) - sum(before[2:4]), memory)


def command(*arguments: object, one_core: bool = False) -> Timing:
    return python("-m", "regiosite", *arguments, one_core=one_core)


def bulk_call(table: Path, model: str) -> Timing:
    return python("-c", BULK_CALL, table, model, one_core=True)


def show(name: str, count: int, timing: Timing) -> Timing:
    rate = f"{count / timing.seconds:,.0f}" if count > 1 else ""
    cpu, memory = (f"{timing.cpu:.2f}", f"{max(timing.memory):.0f}") if timing.memory else ("", "")
    print(f"| {name} | {count:,} | {timing.seconds:.2f} | {cpu} | {rate} | {memory} |", flush=True)
    return timing


@contextmanager
def server(*options: str) -> Iterator[httpx.Client]:
    arguments = [sys.executable, "-m", "regiosite", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(word for word in process.stdout.readline().split() if word.startswith("http"))
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                client.post("/api/predict", json={"substrate": SMILES, "reaction": "borylation"}).raise_for_status()
                yield client
        finally:
            process.terminate()


def web(table: Path, count: int, model: str = "borylation") -> Timing:
    """The upload's timing. The server is already running, as it is for its user."""
    with server(*(["--model", model] if Path(model).suffix else [])) as client:
        start = time.perf_counter()
        for smiles in inputs.molecules(SMALL):
            client.post("/api/predict", json={"substrate": smiles, "reaction": Path(model).stem}).raise_for_status()
        show("Web: one request for each molecule", SMALL, Timing(time.perf_counter() - start, 0, []))
        start = time.perf_counter()
        files = {"file": (table.name, table.read_bytes())}
        key = client.post("/api/tables", data={"reaction": Path(model).stem}, files=files).json()["key"]
        while client.get(f"/api/tables/{key}").json()["state"] in ("waiting", "running"):
            time.sleep(0.1)
        client.get(f"/api/tables/{key}/download").raise_for_status()
        return show("Web: upload and download, all sites", count, Timing(time.perf_counter() - start, 0, []))


def drfp_rate() -> float:
    text = " ".join(inputs.aromatic_candidates(FOR_DRFP))
    done = subprocess.run([sys.executable, "-c", DRFP], input=text, capture_output=True, text=True, check=True)
    return (
        FOR_DRFP
        / show("`drfp` on each aromatic site, without start-up", FOR_DRFP, Timing(float(done.stdout), 0, [])).seconds
    )


def everything() -> dict[str, float]:
    for name in ("--help", "models", "data"):
        show(f"`{name}`", 1, command(name))
    for name in ("predict", "explain", "conditions"):
        show(f"`{name}`", 1, command(name, SMILES, *MODEL))
    show("`descriptors`", 1, command("descriptors", SMILES))
    small, medium = inputs.library(Path("small.csv"), SMALL), inputs.library(Path("medium.csv"), LARGE // 4)
    show("`descriptors`", LARGE // 4, command("descriptors", medium, "-o", "out.csv"))
    for source, target in [(small, "csv"), (small, "xlsx"), (inputs.library(Path("small.sdf"), SMALL), "sdf")]:
        timing = command("predict", source, *MODEL, "--top", 3, "-o", f"out.{target}")
        show(f"`predict --top 3`, {source.suffix[1:]} to {target}", SMALL, timing)

    large = inputs.library(Path("large.csv"), LARGE)
    screen = ("predict", large, *MODEL, "--top", 3, "-o", "out.csv")
    one = show("`predict --top 3`, one core", LARGE, command(*screen, "--jobs", 1, one_core=True))
    few = show("The same with five columns", LARGE, command(*screen, *FEW, "--jobs", 1, one_core=True))
    two = show("`predict --top 3`, two cores", LARGE, command(*screen, "--jobs", 2))
    bulk = show("Python: `model.predict(list)`, the same fields", LARGE, bulk_call(large, "borylation"))
    ratios = {"Two cores' speed over one core's": one.seconds / two.seconds}
    ratios["Python's time over the command's"] = bulk.seconds / one.seconds
    all_sites = show("`predict`, all sites", LARGE // 4, command("predict", medium, *MODEL, "-o", "out.csv"))
    ratios["The upload's time over the command's"] = web(medium, LARGE // 4).seconds / all_sites.seconds
    if find_spec("drfp"):
        rate = drfp_rate()
        ratios["One core's speed over `drfp`'s"] = LARGE / one.seconds / rate
        ratios["The same with five columns"] = LARGE / few.seconds / rate

    for count in (SMALL, 5 * SMALL):
        show("`train`", count, command("train", inputs.training_table(Path(f"{count}.csv"), count), "-o", "out.model"))
    show("`evaluate --folds 2`", SMALL, command("evaluate", f"{SMALL}.csv", "--folds", 2))
    for count in (SMALL, LARGE):
        show("`curate`", count, curate(count))
    return ratios


def curate(count: int) -> Timing:
    return command("curate", inputs.raw_export(Path("raw.csv"), count), "--bond", "B", "--metal", "Ir", "-o", "out.csv")


def growth(timing: Timing) -> float:
    """The most memory in use after the first tenth of the run, over the most until then."""
    tenth = len(timing.memory) // 10
    return max(timing.memory[tenth:]) / max(timing.memory[:tenth])


def million() -> dict[str, float]:
    screen = ("predict", inputs.library(Path("million.csv"), 10**6), *MODEL, "--top", 3, *FEW, "-o", "out.csv")
    timing = show("`predict --top 3`, five columns, one worker", 10**6, command(*screen, "--jobs", 1))
    return {"Peak memory of the rest of the run over that of its first tenth": growth(timing)}


def training() -> dict[str, float]:
    few, many = (
        show("`train`", count, command("train", inputs.training_table(Path("table.csv"), count), "-o", "out.model"))
        for count in (2500, 25_000)
    )
    return {"Time for 25,000 over 2,500": many.seconds / few.seconds, "The same in CPU time": many.cpu / (few.cpu or 1)}


def curation() -> dict[str, float]:
    timing = show("`curate`", 500_000, curate(500_000))
    return {"Peak memory of the rest of the run over that of its first tenth": growth(timing)}


def language() -> dict[str, float]:
    """Speed does not depend on what the weights have learned, so nothing is fine-tuned."""
    rates = t5_speed.rates()
    for name, (count, seconds) in rates.items():
        show(f"Roche's reactions: {name}", count, Timing(seconds, 0, []))
    *ours, theirs = (count / seconds for count, seconds in rates.values())
    ratios = {f"{name} over T5Chem's size and notation": rate / theirs for name, rate in zip(rates, ours, strict=False)}
    table = inputs.library(Path("drugs.csv"), FOR_T5)
    for method in t5_speed.METHODS:
        model = f"{method}.model"
        show(f"`{method}`: `predict`", 1, command("predict", SMILES, "--model", model))
        screen = ("predict", table, "--model", model, "--top", 3, "-o", "out.csv", "--jobs", 1)
        one = show("`predict --top 3`, one core", FOR_T5, command(*screen, one_core=True))
        bulk = show("Python: `model.predict(list)`", FOR_T5, bulk_call(table, model))
        ratios[f"`{method}`: Python's time over the command's"] = bulk.seconds / one.seconds
        ratios[f"`{method}`: the upload's time over the command's"] = web(table, FOR_T5, model).seconds / one.seconds
    return ratios


def main() -> None:
    parts = {part.__name__: part for part in (everything, million, training, curation, language)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts, default="everything")
    part = parts[parser.parse_args().part]
    inputs.molecules(1)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Task | Items | Seconds | CPU seconds | Items a second | MB |\n|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder, chdir(folder):
        ratios = part()
    print("\n| Ratio | |\n|---|--:|", *(f"| {name} | {value:.2f} |" for name, value in ratios.items()), sep="\n")


if __name__ == "__main__":
    main()
