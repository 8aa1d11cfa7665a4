"""Trying an assignment on its own solution and on its blank, through the real grader."""

from collections.abc import Callable

from course_lib.workflow.assignment.model import Slot, Worksheet
from course_lib.workflow.course.snapshot import Files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import TaskResult
from course_lib.workflow.grading.grader import Grader
from course_lib.workflow.grading.intake.choosing import take_in
from course_lib.workflow.grading.scoring.replies import CellEffects, Error
from course_lib.workflow.grading.scoring.walk import Findings
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import notebook_bytes

_WHAT_THE_SANDBOX_DENIES = (
    " Graded code has no network, and sees only the files in the assignment's source folder."
)


def prove_solution(grader: Grader, strictly: bool) -> None:
    """Refuse to go on if the instructor's own answers fail here, since students' would too.

    Unless `strictly`, a solution may earn partial credit or be left unwritten, as nbgrader allows.
    """
    findings = _try(grader, Worksheet.solved)
    failed = [task for task in findings.tasks if _fell_short(task, strictly)]
    errors = [run.error for _, run in findings.failures if run.error]
    unwritten = any(error.name == "NotImplementedError" for error in errors)
    excused = unwritten and not strictly and not any(map(_is_out_of_reach, errors))
    blocked = [(slot, run) for slot, run in findings.failures if _is_the_machines_fault(run)]
    if not blocked and (excused or not failed):
        return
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
    files = Files({sheet.file_name: notebook_bytes(version(sheet)) for sheet in sheets})
    try:
        return grader.run(take_in(grader.assignment, files))
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"A check of {grader.assignment.name} fails to run: {error!r}") from error


def _fell_short(task: TaskResult, strictly: bool) -> bool:
    if task.by_hand or task.points is None:
        return False
    return task.points < task.max_points and (strictly or task.points == 0)


def _is_out_of_reach(error: Error) -> bool:
    return error.is_a_denial or error.name == "FileNotFoundError"


def _is_the_machines_fault(run: CellEffects) -> bool:
    lacks_a_library = run.error and run.error.name in ("ModuleNotFoundError", "ImportError")
    return bool(run.stop or lacks_a_library)


def _failure(slot: Slot, run: CellEffects) -> str:
    first_line = slot.solution.strip().partition("\n")[0]
    cell = f"The cell “{slot.name or first_line}”"
    if run.stop or not run.error:
        return f"{cell} {run.stop}. See --timeout and --memory."
    advice = ""
    if run.error.missing_module:
        advice = f" Install {run.error.missing_module} where `course` is installed."
    elif _is_out_of_reach(run.error):
        advice = _WHAT_THE_SANDBOX_DENIES
    message = f": {run.error.message.rstrip('.')}" if run.error.message else ""
    return f"{cell} raises {run.error.name}{message}.{advice}"
