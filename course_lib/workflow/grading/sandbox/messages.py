"""What the grader tells a student's process. Requests are pickled; replies are lines of JSON."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from course_lib.workflow.assignment.author import Author
from course_lib.workflow.files import MEGABYTE

LONGEST_REPLY = 16 * MEGABYTE


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # For one cell.
    memory: int = 2048 * MEGABYTE
    disk: int = 512 * MEGABYTE
    files: int = 10_000
    threads: int = 64  # Over all of a student's processes.


@dataclass(frozen=True)
class Start:
    """The first request: which folder is the student's, and what else the process must know."""

    scratch: Path
    limits: Limits
    random_seed: int
    students_names: frozenset[str]  # Names that the assignment lets a student rebind.
    students_files: frozenset[str] = frozenset()  # Those in the folder that are not ours.

    @property
    def working_folder(self) -> Path:
        return self.scratch / "work"


@dataclass(frozen=True)
class RunCell:
    source: str
    author: Author
    definitions_only: bool = False  # Run just its imports, functions and classes.


@dataclass(frozen=True)
class RunTrial:
    pickled_trial: bytes


@dataclass(frozen=True)
class ReadVariant:
    """Asks for the value of STUDENT_ID."""


Request = RunCell | RunTrial | ReadVariant


class Stop(StrEnum):
    """Why a cell did not run to its end. Each completes the sentence "The cell …"."""

    TIME = "ran out of time"
    MEMORY = "used too much memory"
    DISK = "wrote too much to disk"
    PROCESSES = "started too many processes or threads"
    OUTPUT = "gave too much output"
    CRASH = "ended or crashed Python"


@dataclass(frozen=True)
class Reply:
    content: dict[str, Any] = field(default_factory=dict)
    stop: Stop | None = None
