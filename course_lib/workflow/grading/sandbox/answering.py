"""A notebook's answers to the grader's requests. It confines nothing, and runs on any system."""

import builtins
import getpass
import numbers
import os
import pickle
import random
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from course_lib.data.variants import LONGEST_ID, student_id_in
from course_lib.teaching.problems import message_of
from course_lib.workflow.assignment.author import Author
from course_lib.workflow.grading.sandbox.given_names import GivenNames
from course_lib.workflow.grading.sandbox.messages import Request, RunCell, RunTrial, Start
from course_lib.workflow.grading.sandbox.shell import StudentShell


def move_in(start: Start) -> None:
    """Work in the notebook's folder, with nothing behind the standard streams."""
    os.chdir(start.working_folder)
    sys.path.insert(0, str(start.working_folder))
    # Unseeded code gets the same draws in every run, so that a regrade changes nothing by chance.
    random.seed(start.random_seed)
    np.random.seed(start.random_seed)  # noqa: NPY002
    with Path(os.devnull).open("r+b") as nowhere:
        for descriptor in range(3):
            os.dup2(nowhere.fileno(), descriptor)


class RunningNotebook:
    def __init__(self, shell: StudentShell, start: Start) -> None:
        self._shell = shell
        builtins.input = getpass.getpass = shell.answer_input  # type: ignore[assignment]
        with shell.builtin_trap:  # Which adds `display` to the builtins.
            self._names = GivenNames(shell.user_ns, start.students_names)
        shell.ast_transformers.append(self._names)
        shell.keeps_history = True  # Tests read an answer's text from `In`.
        self._folder = start.working_folder
        shell.complaints.note_files(
            map(self._folder.joinpath, start.students_files), Author.STUDENT
        )

    def answer(self, request: Request) -> dict[str, Any]:
        self._names.restore_builtins()
        if isinstance(request, RunCell):
            with self._running(request.author), self._names.cell_by(request.author):
                reply = self._run(request)
                if request.author is not Author.INSTRUCTOR:
                    self._names.restore_builtins()
            return reply
        if isinstance(request, RunTrial):
            with suppress(KeyboardInterrupt), self._running(Author.INSTRUCTOR):
                trial = pickle.loads(request.pickled_trial)
                return {"observation": trial.run(self._shell.user_ns)}
            return {}
        with suppress(Exception, KeyboardInterrupt), self._running(Author.INSTRUCTOR):
            return {"variant": student_id_in(self._shell.user_ns)[:LONGEST_ID]}
        return {}

    @contextmanager
    def _running(self, author: Author) -> Iterator[None]:
        """Let the grader interrupt, and keep a student's `chdir` from the instructor's code."""
        students_folder = _current_folder(self._folder)
        strayed = author is Author.INSTRUCTOR and students_folder != self._folder
        if strayed:
            _change_folder(self._folder)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        if strayed and _current_folder(self._folder) == self._folder:
            _change_folder(students_folder)
        elif author is Author.INSTRUCTOR:
            self._folder = _current_folder(self._folder)

    def _run(self, cell: RunCell) -> dict[str, Any]:
        self._shell.complaints.start_cell(cell.source, cell.author, self._folder)
        result = self._shell.execute(cell.source, cell.definitions_only, cell.author)
        error = result.error_before_exec or result.error_in_exec
        return {
            "outputs": self._shell.outputs.items,
            "error": _describe(error) if error is not None else None,
            "number": _as_number(result.result),
            "complaint": self._shell.complaints.text,
        }


def _current_folder(default: Path) -> Path:
    try:
        return Path.cwd()
    except OSError:
        return default


def _change_folder(folder: Path) -> None:
    with suppress(OSError):
        os.chdir(folder)


def _describe(error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename.startswith("<ipython-input")]
    if isinstance(error, SyntaxError):
        lines.append(error.text)
    return {
        "name": type(error).__name__,
        "message": message_of(error),
        "lines": [line.strip()[:300] for line in lines[:1] + lines[1:][-3:] if line],
        "module": error.name if isinstance(error, ModuleNotFoundError) else None,
    }


def _as_number(value: Any) -> float | None:
    """A cell's last value, if nbgrader's rule takes it for partial credit."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            return float(value)
    return None
