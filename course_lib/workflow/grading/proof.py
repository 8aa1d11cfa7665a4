"""Trying an assignment on its own solution and on its blank, through the real grader."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from course_lib.workflow.assignment.model import Assignment, Slot, Worksheet
from course_lib.workflow.course.snapshot import Files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import TaskResult
from course_lib.workflow.grading.grader import Grader
from course_lib.workflow.grading.intake.choosing_files import take_in
from course_lib.workflow.grading.scoring.replies import CellEffects, Error
from course_lib.workflow.grading.scoring.walk import Findings
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import notebook_bytes

_WHAT_THE_SANDBOX_DENIES = (
    " Graded code has no network, and sees only the files in the assignment's source folder."
)


def prove_solution(grader: Grader, strictly: bool) -> list[TaskResult]:
    """Refuse to go on if the instructor's own answers fail here, since students' would too.

    Unless `strictly`, a solution may earn partial credit or be left unwritten, as nbgrader allows.
    Returns the tasks that cannot be proved, because students answer them in files of their own.
    """
    findings = _try(grader, Worksheet.solved)
    failed = [task for task in findings.tasks if _fell_short(task, strictly)]
    errors = [run.error for _, run in findings.failures if run.error]
    unwritten = any(error.name == "NotImplementedError" for error in errors)
    excused = unwritten and not strictly and not any(map(_is_out_of_reach, errors))
    blocked = [
        (slot, run)
        for slot, run in findings.failures
        if _is_the_machines_fault(run, grader.assignment)
    ]
    unproved = [task for task in failed if _needs_students_files(task, grader.assignment)]
    if not blocked and (excused or failed == unproved):
        return unproved
    causes = [_failure(slot, run) for slot, run in blocked or findings.failures][:3]
    causes += [
        f"“{task.name}” gives it {task.points:g} of {task.max_points:g}. {task.message}".strip()
        for task in failed[:3]
    ]
    raise CourseError(
        f"The solution of {grader.assignment.name} does not earn full marks on this machine, "
        "so nothing was changed:\n  " + "\n  ".join(causes)
    )


def prove_blank(grader: Grader) -> None:
    findings = _try(grader, lambda worksheet: worksheet.handout)
    if free := [f"“{task.name}” ({task.points:g})" for task in findings.tasks if task.points]:
        raise CourseError(
            f"The blank hand-out of {grader.assignment.name} earns points from {', '.join(free)}. "
            "Make each test fail until it is answered, and mark each solution with "
            "### BEGIN SOLUTION and ### END SOLUTION."
        )


def _try(grader: Grader, version: Callable[[Worksheet], Notebook]) -> Findings:
    sheets = grader.assignment.worksheets
    notebooks = {sheet.file_name: notebook_bytes(version(sheet)) for sheet in sheets}
    files = Files(_stubs(grader.assignment) | notebooks)
    try:
        return grader.run(take_in(grader.assignment, files))
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"A check of {grader.assignment.name} fails to run: {error!r}") from error


def _stubs(assignment: Assignment) -> dict[str, bytes]:
    return {
        name: data for name, data in assignment.files.items() if name in assignment.editable_files
    }


def _needs_students_files(task: TaskResult, assignment: Assignment) -> bool:
    """Whether the task's notebook, or a module beside it, names a file that students fill in."""
    sheet = next(each for each in assignment.worksheets if each.name == task.notebook)
    code = [slot.solution for slot in sheet.slots if slot.kind == "code"]
    code += [
        data.decode(errors="replace")
        for name, data in assignment.fixed_files.items()
        if name.endswith(".py")
    ]
    words = set(re.findall(r"[\w-]+", "\n".join(code)))
    return any(PurePosixPath(name).stem in words for name in assignment.editable_files)


def _fell_short(task: TaskResult, strictly: bool) -> bool:
    if task.by_hand or task.points is None:
        return False
    return task.points < task.max_points and (strictly or task.points == 0)


def _is_out_of_reach(error: Error) -> bool:
    return error.is_a_denial or error.name == "FileNotFoundError"


def _is_the_machines_fault(run: CellEffects, assignment: Assignment) -> bool:
    if run.error and run.error.name in ("ModuleNotFoundError", "ImportError"):
        modules = re.findall(r"'(\w+)[.']", run.error.message)
        return not any(map(assignment.leaves_to_students, modules))
    return bool(run.stop)


def _failure(slot: Slot, run: CellEffects) -> str:
    first_line = slot.solution.strip().partition("\n")[0]
    cell = f"The cell “{slot.name or first_line}”"
    if run.stop or not run.error:
        return f"{cell} {run.stop}. See --timeout and --memory."
    advice = ""
    if run.error.missing_module:
        advice = (
            f" Install {run.error.missing_module} where `course` is installed or, if students "
            "write it, name its file in c.Autograde.exclude_overwriting."
        )
    elif _is_out_of_reach(run.error):
        advice = _WHAT_THE_SANDBOX_DENIES
    message = f": {run.error.message.rstrip('.')}" if run.error.message else ""
    return f"{cell} raises {run.error.name}{message}.{advice}"
