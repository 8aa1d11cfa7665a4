"""What a learner has done, and what comes next."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_lib.teaching import lessons
from course_lib.teaching.judging import Outcome
from course_lib.teaching.progress_log import SavedScore, best_outcomes, saved_scores
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.learner.handouts import digest_of_answers, handout_behind
from course_lib.workflow.learner.workspace import (
    assignment_path,
    is_outdated,
    lesson_path,
    require_workspace,
)
from course_lib.workflow.notebook.cells import Notebook, is_answer
from course_lib.workflow.notebook.edition import edition_of
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import make_handout, unanswered
from course_lib.workflow.notebook.sections import optional_places
from course_lib.workflow.wording import number_text

_CHECK = re.compile(r"""lesson\.check\(["'](\w+)["']\)""")


@dataclass(frozen=True)
class Step:
    """A lesson and the exercises of its core, or an assignment and its answers."""

    path: Path
    total: int
    left: tuple[str, ...]
    note: str = ""
    is_outdated: bool = False

    @property
    def done(self) -> int:
        return self.total - len(self.left)


def steps(workspace: Path) -> list[Step]:
    """Every lesson in order, with each assignment after the last lesson that it needs."""
    require_workspace(workspace)
    outcomes = best_outcomes(workspace)
    ordered = [_lesson(source, workspace, outcomes) for source in materials.lesson_notebooks()]
    ordered += [_assignment(source, workspace) for source in materials.assignment_notebooks()]
    return [step for _, step in sorted(ordered, key=lambda placed: placed[0])]


def next_step(course: list[Step]) -> Step | None:
    return next((step for step in course if step.left), None)


def _lesson(
    source: Path, workspace: Path, outcomes: dict[tuple[int, str], Outcome]
) -> tuple[int, Step]:
    number, path, lesson = int(source.name[:2]), lesson_path(source), read_notebook(source)
    try:
        copy = read_notebook(workspace / path)
    except CourseError:
        copy = lesson
    # An older copy has its own exercises, and its own headings.
    outdated = is_outdated(copy, lesson)
    is_optional = (outdated and _exercises_in(copy)) or _exercises_in(lesson)
    names = [each.name for each in lessons.content(number).EXERCISES if each.name in is_optional]
    tried = {name: outcomes.get((number, name)) for name in names}
    core = [name for name in names if not is_optional[name]]
    left = tuple(name for name in core if tried[name] is not Outcome.RIGHT)
    notes = []
    if wrong := [name for name in names if tried[name] is Outcome.WRONG]:
        notes.append(f"not yet right: {', '.join(wrong)}")
    if optional := [tried[name] for name in names if is_optional[name]]:
        notes.append(f"optional: {optional.count(Outcome.RIGHT)} of {len(optional)}")
    return number, Step(path, len(core), left, "; ".join(notes), outdated)


def _exercises_in(lesson: Notebook) -> dict[str, bool]:
    """Whether each is optional."""
    optional = optional_places(lesson["cells"])
    return {
        name: place in optional
        for place, cell in enumerate(lesson["cells"])
        if cell["cell_type"] == "code"
        for name in _CHECK.findall(cell["source"])
    }


def _assignment(source: Path, workspace: Path) -> tuple[int, Step]:
    path = assignment_path(source)
    try:
        notebook = read_notebook(workspace / path)
        handout = handout_behind(notebook, path.name)
        left = unanswered(notebook, handout)
        note = _standing(notebook, saved_scores(workspace, source.stem), is_filled_in=not left)
    except CourseError:
        handout = make_handout(read_notebook(source))
        left, note = unanswered(handout, handout), "missing or unreadable"
    total = sum(map(is_answer, handout["cells"]))
    return materials.LAST_LESSON[source.parent.name], Step(path, total, tuple(left), note)


def _standing(notebook: Notebook, scores: list[SavedScore], is_filled_in: bool) -> str:
    if edition_of(notebook):
        return "filled in; run `course check` on it" if is_filled_in else ""
    if not scores:
        return "filled in; run `course score` on it" if is_filled_in else ""
    answers = digest_of_answers(notebook)
    of_these = [score for score in scores if score.answers == answers]
    score = (of_these or scores)[-1]
    since = "" if of_these else ", changed since"
    return f"scored {number_text(score.points)} of {number_text(score.out_of)}{since}"
