"""Running one student's notebooks so that a cell that kills Python costs only that cell."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, Self

from course_lib.workflow.grading.sandbox.messages import (
    Limits,
    Reply,
    Request,
    RunCell,
    Start,
    Stop,
)
from course_lib.workflow.grading.sandbox.scratch import fill_folder, remove_folder

_SECONDS_TO_REPLAY_AN_ENDLESS_CELL = 1


class Process(Protocol):
    alive: bool

    def request(self, request: Request, seconds: float) -> Reply: ...

    def kill(self) -> None: ...


class Launcher(Protocol):
    """What starts a notebook's process: the fork server or, for a learner's own work, Python."""

    @property
    def home(self) -> Path: ...

    def launch(self, start: Start) -> Process: ...


@dataclass(frozen=True)
class _Step:
    cell: RunCell
    seconds: float


@dataclass(frozen=True)
class _History:
    students_names: frozenset[str]
    steps: list[_Step]


class Execution:
    """Notebooks run one after another in one folder, each in a process of its own.

    When a process is lost, a new one replays the cells so far in a fresh folder. Of the cell
    that was fatal, it runs only the imports and definitions.
    """

    def __init__(
        self,
        server: Launcher,
        files: dict[str, bytes],
        limits: Limits,
        random_seed: int,
        students_files: frozenset[str] = frozenset(),
    ) -> None:
        self._server, self._files, self.limits = server, files, limits
        self._random_seed, self._students_files = random_seed, students_files
        self._notebooks: list[_History] = []
        self._process: Process | None = None
        self._scratch = Path(tempfile.mkdtemp(dir=server.home))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._clear()

    def open_notebook(self, students_names: frozenset[str]) -> None:
        self._notebooks.append(_History(students_names, []))
        if self._process and self._process.alive:
            self._start(students_names)

    def run(self, cell: RunCell) -> Reply:
        reply = self.ask(cell)
        steps = self._notebooks[-1].steps
        seconds = _SECONDS_TO_REPLAY_AN_ENDLESS_CELL if reply.stop else self.limits.seconds
        steps.append(_Step(cell, seconds))
        if not reply.content:
            self._disarm(steps, len(steps) - 1)
        return reply

    def ask(self, request: Request) -> Reply:
        """Make a request that need not be replayed."""
        reply = self._ask_once(request)
        # The system, or someone at the machine, can end a process too. A real crash comes again.
        return self._ask_once(request) if reply.stop is Stop.CRASH else reply

    def _ask_once(self, request: Request) -> Reply:
        while not (self._process and self._process.alive):
            self._replay()
        return self._process.request(request, self.limits.seconds)

    def _replay(self) -> None:
        self._clear()
        self._scratch.mkdir()
        fill_folder(self._scratch / "work", self._files)
        for notebook in self._notebooks:
            process = self._start(notebook.students_names)
            for position, step in enumerate(notebook.steps):
                process.request(step.cell, step.seconds)
                if not process.alive:
                    self._disarm(notebook.steps, position)
                    return

    def _disarm(self, steps: list[_Step], position: int) -> None:
        cell = steps[position].cell
        harmless = _Step(replace(cell, definitions_only=True), self.limits.seconds)
        steps[position : position + 1] = [] if cell.definitions_only else [harmless]

    def _start(self, students_names: frozenset[str]) -> Process:
        if self._process:
            self._process.kill()
        start = Start(
            self._scratch, self.limits, self._random_seed, students_names, self._students_files
        )
        start.working_folder.mkdir(exist_ok=True)
        self._process = self._server.launch(start)
        return self._process

    def _clear(self) -> None:
        if self._process:
            self._process.kill()
        remove_folder(self._scratch)
