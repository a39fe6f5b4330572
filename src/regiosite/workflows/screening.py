"""Predicting a stream of records, or a whole file."""

import hashlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from regiosite import __version__
from regiosite.errors import RegiositeError
from regiosite.formats.headers import Hints
from regiosite.formats.records import Record, Tell, unheard
from regiosite.formats.results import output_format, save_pieces, write_pieces
from regiosite.formats.schemes import resolve
from regiosite.formats.survey import survey
from regiosite.model.model import Model, Query, load
from regiosite.model.prediction import Prediction
from regiosite.progress import Progress, silent
from regiosite.workflows.journal import journal_of
from regiosite.workflows.parallel import BATCH, Lost, Spread, run_batches
from regiosite.workflows.screening_output import FORMATS, MAX_PICTURES, Output

Batch = tuple[str, int, list[str]]  # its text, its number of molecules, and its failures


def screen(
    model: Model, records: Iterable[Record], components: Mapping[str, str]
) -> Iterator[tuple[Record, Prediction]]:
    """Each record with its prediction, in order. `components` take the place of the records' own."""
    records = map(resolve, records)
    while batch := list(islice(records, BATCH)):
        queries = [Query(one.substrate, {**one.components, **components}, _name(one)) for one in batch if not one.error]
        answers = iter(model.answer(queries))
        for record in batch:
            yield record, _failed(record, record.error) if record.error else next(answers)


@dataclass(frozen=True)
class Request:
    """All that decides the result, beside the model and the file."""

    components: Mapping[str, str] = field(default_factory=dict)
    top: int | None = None
    columns: Sequence[str] | None = None  # as `Output.of` takes them
    hints: Hints = field(default_factory=lambda: Hints(labels=False))
    shard: tuple[int, int] = (1, 1)  # which of how many consecutive parts of the file


@dataclass
class Tally:
    done: int = 0
    failed: int = 0
    first_failure: str = ""

    def add(self, count: int, failures: Sequence[str]) -> None:
        self.done += count
        self.failed += len(failures)
        self.first_failure = self.first_failure or "".join(failures[:1])

    def require_an_answer(self) -> None:
        if self.failed and self.failed == self.done:
            raise RegiositeError(f"No molecule could be predicted. First, {self.first_failure}")


def write_one(model: Model, prediction: Prediction, request: Request, form: str, target: Path | TextIO) -> None:
    """The answer for a SMILES that came from no file."""
    output = Output.of(form, model.fields, request.columns, request.top)
    pieces = [output.render(Record(1, substrate=prediction.substrate), replace(prediction, id="1"))]
    if isinstance(target, Path):
        save_pieces(pieces, output.fields, target, form)
    else:
        write_pieces(pieces, output.fields, target, form)


class Screening:
    """One run over one file. Making it reads the file through once, which finds any fault in the file as a whole."""

    def __init__(
        self, model: Model, path: Path, request: Request, progress: Progress = silent, tell: Tell = unheard
    ) -> None:
        from regiosite.formats.reading import file_of, scan_records

        self.model, self.request, self.progress, self.tell = model, request, progress, tell
        self.tally = Tally()
        progress("Reading", 0, 0)
        self.path = path = file_of(path, request.hints, tell)
        self.survey = survey(scan_records(path, request.hints, tell))
        if not self.survey.count:
            raise RegiositeError(f"{path.name} holds no molecules.")
        if not self.survey.has_reactions and self.survey.roles.isdisjoint(model.card.required):
            model.conditions(request.components)  # a missing partner is one error, not one in every row
        for role in sorted(self.survey.roles & request.components.keys()):
            tell(f"--{role} {request.components[role]} is used in every row, in place of the file's own {role}.")
        if self.survey.has_reactions and request.components.keys() - self.survey.roles:
            tell("The components given as options are used in place of the reactions' own.")
        part, parts = request.shard
        self.start, self.stop = (self.survey.count * number // parts for number in (part - 1, part))
        self.count = self.stop - self.start

    def predictions(self) -> Iterator[Prediction]:
        """In this process."""
        for record, prediction in screen(self.model, self._records(), self.request.components):
            self._count(1, _failures([(record, prediction.error)]))
            yield prediction
        self.tally.require_an_answer()

    def write(self, file: TextIO, form: str, spread: Spread) -> None:
        job = self._job(form)
        with closing(self._batches(job, spread)) as batches:
            write_pieces((text for text, _, _ in batches), job.output.fields, file, form)

    def save(self, path: Path, spread: Spread) -> None:
        """A long run keeps a journal, and takes up from it if it was stopped before."""
        job = self._job(output_format(path, FORMATS))
        if not spread.uses_workers(self.count):
            self._save(list(self._batches(job, spread)), job.output, path)
            return
        with journal_of(path, self._fingerprint(job)) as journal:
            for _, count, failures in journal.batches():
                self._count(count, failures)
            if self.tally.done:
                self.tell(f"Resuming after {self.tally.done:,} of {self.count:,} molecules.")
            try:
                with closing(self._batches(job, spread)) as batches:
                    for batch in batches:
                        journal.add(batch)
                self.progress("Writing", 0, 0)
                self._save(journal.batches(), job.output, path)
            except KeyboardInterrupt:
                self.tell(f"Stopped after {self.tally.done:,} molecules. Run the same command again to resume.")
                raise

    def _save(self, batches: Iterable[Batch], output: Output, path: Path) -> None:
        if path.exists():  # a file of nothing but errors does not replace earlier results
            self.tally.require_an_answer()
        save_pieces((text for text, _, _ in batches), output.fields, path, output.form)

    def _job(self, form: str) -> "_Job":
        request, pictures = self.request, self.count <= MAX_PICTURES
        if self.survey.has_drawings and form != "sdf":
            self.tell("atom_index counts each structure's atoms as the file lists them, not as its SMILES here does.")
        if form == "xlsx" and not pictures:
            self.tell(f"A workbook of more than {MAX_PICTURES:,} molecules has no pictures.")
        output = Output.of(
            form, self.model.fields, request.columns, request.top, self.survey.columns, request.components, pictures
        )
        return _Job(self.model, request.components, output)

    def _records(self) -> Iterator[Record]:
        from regiosite.formats.reading import scan_records

        return islice(scan_records(self.path, self.request.hints), self.start + self.tally.done, self.stop)

    def _batches(self, job: "_Job", spread: Spread) -> Generator[Batch, None, None]:
        with closing(run_batches(job, self._records(), self.count, spread)) as batches:
            for batch in batches:
                answers = [
                    job.answer(record, _failed(record, result.reason)) if isinstance(result, Lost) else result
                    for record, result in batch
                ]
                failures = _failures((record, error) for (record, _), (_, error) in zip(batch, answers, strict=True))
                self._count(len(batch), failures)
                yield "".join(text for text, _ in answers), len(batch), failures
        if self.tally.done != self.count:
            raise RegiositeError(f"{self.path.name} changed while it was being read.")

    def _count(self, count: int, failures: Sequence[str]) -> None:
        self.tally.add(count, failures)
        self.progress("Predicting", self.tally.done, self.count)

    def _fingerprint(self, job: "_Job") -> str:
        with self.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        digest.update(job.model_file)
        digest.update(ascii((__version__, BATCH, self.request, job.output)).encode())
        return digest.hexdigest()


@dataclass
class _Job:
    """From records to their pieces of the output, each with its error. The model travels as its file."""

    model: Model
    components: Mapping[str, str]
    output: Output

    def __call__(self, records: list[Record]) -> list[tuple[str, str]]:
        return [self.answer(*pair) for pair in screen(self.model, records, self.components)]

    def answer(self, record: Record, prediction: Prediction) -> tuple[str, str]:
        return self.output.render(record, prediction), prediction.error

    @cached_property
    def model_file(self) -> bytes:
        with _scratch_model() as path:
            self.model.save(path)
            return path.read_bytes()

    def __getstate__(self) -> tuple[Any, ...]:
        return self.model_file, self.components, self.output

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        model_file, self.components, self.output = state
        with _scratch_model() as path:
            path.write_bytes(model_file)
            self.model = load(path)


@contextmanager
def _scratch_model() -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="regiosite-") as folder:
        yield Path(folder, "screening.model")


def _name(record: Record) -> str:
    return record.id or str(record.line)


def _failed(record: Record, reason: str) -> Prediction:
    return Prediction(record.substrate if isinstance(record.substrate, str) else "", _name(record), reason)


def _failures(errors: Iterable[tuple[Record, str]]) -> list[str]:
    return [f"line {record.line}: {error}" for record, error in errors if error]
