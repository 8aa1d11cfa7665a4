"""`course release`: prove that an assignment is sound, then write its hand-out."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.fuzz import ratio

from course_lib.workflow.assignment.model import Assignment, Slot
from course_lib.workflow.assignment.source import imported_modules, load_assignment
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.registering import register_assignment
from course_lib.workflow.grading.grader import Grader
from course_lib.workflow.grading.proof import prove_blank, prove_solution
from course_lib.workflow.grading.sandbox.launcher import fork_server
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.notebook.files import notebook_bytes
from course_lib.workflow.notebook.regions import MARKERS

_LIKE_A_MARKER = 85  # Percent.
_SHORTEST_SECRET = 25  # Characters. Anything shorter turns up by chance.


@dataclass(frozen=True)
class Release:
    folder: Path
    automatic_points: float
    points_by_hand: float


def release(course: CourseFolder, name: str, limits: Limits, isolated: bool = True) -> Release:
    course.require(name)
    modules = imported_modules(course, name)
    with course.lock(), fork_server(modules, course.private_paths(), isolated) as server:
        assignment = load_assignment(course, name)
        if leaks := list(find_leaks(assignment)):
            lines = [f"The hand-out of {name} would give too much away:", *leaks]
            raise CourseError("\n  ".join(lines))
        grader = Grader(assignment, limits, server)
        prove_solution(grader, strictly=True)
        prove_blank(grader)
        register_assignment(course, assignment)
        _write_handout(assignment, course.release(name))
    by_hand = sum(slot.points for slot in assignment.slots() if slot.by_hand)
    return Release(course.release(name), assignment.max_score - by_hand, by_hand)


def find_leaks(assignment: Assignment) -> Iterator[str]:
    public = {name: content.decode(errors="ignore") for name, content in assignment.files.items()}
    for sheet in assignment.worksheets:
        public[sheet.file_name] = "\n".join(slot.handed_out for slot in sheet.slots)
    lines = {name: {line.strip() for line in text.splitlines()} for name, text in public.items()}

    for name, shown in lines.items():
        for line in sorted(filter(_looks_like_a_marker, shown)):
            yield f"{name} has the line “{line}”. Is it a misspelt marker, or outside a notebook?"
    for slot in assignment.slots():
        secret = _secret_lines(slot)
        for name, shown in lines.items():
            if sum(map(len, secret)) >= _SHORTEST_SECRET and secret <= shown:
                yield f"{name} repeats what is hidden in the cell “{slot.name}”."
        if "@task.hidden" in slot.handed_out:
            yield f"The hidden check of “{slot.name}” is not within ### BEGIN HIDDEN TESTS."
        pictures = slot.cell.get("attachments", {}) if slot.solution != slot.handed_out else ()
        if any(f"attachment:{picture}" not in slot.handed_out for picture in pictures):
            yield f"The cell “{slot.name}” keeps a picture from its solution as an attachment."


def _secret_lines(slot: Slot) -> set[str]:
    shown = {line.strip() for line in slot.handed_out.splitlines()}
    lines = {line.strip() for line in f"{slot.solution}\n{slot.cell['source']}".splitlines()}
    removed = (line for line in lines - shown if line and not _looks_like_a_marker(line))
    return {line for line in removed if not line.startswith(("#", "import ", "from "))}


def _looks_like_a_marker(line: str) -> bool:
    if len(line) > 50 or not line.startswith(("#", "=")):
        return False
    words = line.strip("#= ").upper()
    return any(ratio(words, marker) >= _LIKE_A_MARKER for marker in MARKERS)


def _write_handout(assignment: Assignment, folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    notebooks = {sheet.file_name: notebook_bytes(sheet.handout) for sheet in assignment.worksheets}
    for name, content in (assignment.files | notebooks).items():
        write_atomically(folder / name, content)
