"""`course release`: prove that an assignment is sound, then write its hand-out."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from course_lib.workflow.assignment.leaks import find_leaks, find_repeats
from course_lib.workflow.assignment.model import Assignment
from course_lib.workflow.assignment.rehearsal import TriedMistake, rehearse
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


@dataclass(frozen=True)
class Release:
    folder: Path
    automatic_points: float
    points_by_hand: float
    unproved: dict[str, float]  # The points of tasks that are answered in students' own files.
    repeats: list[str]  # Those that were allowed.
    mistakes: list[TriedMistake]


def release(
    course: CourseFolder,
    name: str,
    limits: Limits,
    isolated: bool = True,
    allow_repeats: bool = False,
) -> Release:
    course.require(name)
    modules = imported_modules(course, name)
    with course.lock(), fork_server(modules, course.private_paths(), isolated) as server:
        assignment = load_assignment(course, name)
        leaks, repeats = list(find_leaks(assignment)), list(find_repeats(assignment))
        if repeats and not allow_repeats:
            leaks += [*repeats, "If what is repeated is shown on purpose, add --allow-repeats."]
        if leaks:
            lines = [f"The hand-out of {name} would give too much away:", *leaks]
            raise CourseError("\n  ".join(lines))
        mistakes = rehearse(assignment)
        grader = Grader(assignment, limits, server)
        unproved = {task.name: task.max_points for task in prove_solution(grader, strictly=True)}
        prove_blank(grader)
        register_assignment(course, assignment)
        _write_handout(assignment, course.release(name))
    by_hand = sum(slot.points for slot in assignment.slots() if slot.by_hand)
    automatic = assignment.max_score - by_hand
    return Release(course.release(name), automatic, by_hand, unproved, repeats, mistakes)


def _write_handout(assignment: Assignment, folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    notebooks = {sheet.file_name: notebook_bytes(sheet.handout) for sheet in assignment.worksheets}
    for name, content in (assignment.files | notebooks).items():
        write_atomically(folder / name, content)
