"""What a learner has done, and what comes next."""

from dataclasses import dataclass
from pathlib import Path

from course_lib.teaching import lessons
from course_lib.teaching.judging import Outcome
from course_lib.teaching.progress_log import LOG_NAME, best_outcomes
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.workspace import assignment_path, lesson_path
from course_lib.workflow.notebook.cells import is_answer
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout, unanswered


@dataclass(frozen=True)
class Step:
    """A lesson and its exercises, or an assignment and its answers."""

    path: Path
    total: int
    left: tuple[str, ...]
    note: str = ""

    @property
    def done(self) -> int:
        return self.total - len(self.left)


def steps(workspace: Path) -> list[Step]:
    """Every lesson in order, with each assignment after the last lesson that it needs."""
    if not (workspace / LOG_NAME).is_file():
        raise CourseError(f"{workspace} is not a workspace. `course start` makes one.")
    outcomes = best_outcomes(workspace)
    ordered = [_lesson(source, outcomes) for source in materials.lesson_notebooks()]
    ordered += [_assignment(source, workspace) for source in materials.assignment_notebooks()]
    return [step for _, step in sorted(ordered, key=lambda placed: placed[0])]


def next_step(course: list[Step]) -> Step | None:
    return next((step for step in course if step.left), None)


def _lesson(source: Path, outcomes: dict[tuple[int, str], Outcome]) -> tuple[int, Step]:
    number = int(source.name[:2])
    tried = {
        each.name: outcomes.get((number, each.name)) for each in lessons.content(number).EXERCISES
    }
    left = tuple(name for name, outcome in tried.items() if outcome is not Outcome.RIGHT)
    wrong = [name for name, outcome in tried.items() if outcome is Outcome.WRONG]
    note = f"not yet right: {', '.join(wrong)}" if wrong else ""
    return number, Step(lesson_path(source), len(tried), left, note)


def _assignment(source: Path, workspace: Path) -> tuple[int, Step]:
    handout = make_handout(read_notebook(source))
    path = assignment_path(source)
    try:
        left = unanswered(read_notebook(workspace / path), handout)
        note = ""
    except CourseError:
        left, note = unanswered(handout, handout), "missing or unreadable"
    total = sum(map(is_answer, handout["cells"]))
    if not left:
        note = "filled in; run `course check` on it"
    return materials.LAST_LESSON[source.parent.name], Step(path, total, tuple(left), note)
