"""A learner's score on a public assignment, from the grader's own intake and scoring."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import indent

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.teaching.progress_log import SavedScore, record_score
from course_lib.workflow.assignment.check_cells import task_in
from course_lib.workflow.assignment.handouts import Differences
from course_lib.workflow.assignment.model import Assignment, Slot
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import TaskOutcome, TaskResult
from course_lib.workflow.grading.grader import Grader
from course_lib.workflow.grading.intake.choosing_files import Work
from course_lib.workflow.grading.intake.matching_cells import Matching
from course_lib.workflow.grading.intake.reading import cells_of
from course_lib.workflow.grading.intake.rebuilding import rebuild
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.learner.gradable import worksheet_of
from course_lib.workflow.learner.handouts import Shipped, digest_of_answers, shipped_as
from course_lib.workflow.learner.own_process import OwnPython
from course_lib.workflow.notebook.cells import Notebook, grade_id
from course_lib.workflow.notebook.edition import edition_of
from course_lib.workflow.notebook.questions import Question, questions_in
from course_lib.workflow.wording import number_text

PUBLIC_SEED = 0  # A source's check cell uses it too, when it runs outside a course folder.
LIMITS = Limits()
_PRIVATE = (
    "This is your course's private edition, so your instructor grades this one. `course check` "
    "says whether it is ready to hand in. To practise, score the public edition in your workspace."
)


@dataclass(frozen=True)
class Scored:
    tasks: list[TaskResult]
    questions: dict[str, Question]
    notes: list[str]

    @property
    def automatic(self) -> list[TaskResult]:
        return [task for task in self.tasks if not task.by_hand]

    @property
    def points(self) -> float:
        return sum(task.points or 0.0 for task in self.automatic)

    @property
    def out_of(self) -> float:
        return sum(task.max_points for task in self.automatic)


def score_report(notebook: Notebook, path: Path) -> str:
    """The score in Markdown that also reads well as it is. A workspace around `path` notes it."""
    if edition_of(notebook):
        return _PRIVATE
    if not (shipped := shipped_as(notebook)):
        if any(map(grade_id, notebook["cells"])):
            raise CourseError(
                f"{path.name} is none of the public assignments, so its checks are not here. "
                "Your instructor grades this one."
            )
        raise CourseError(f"{path.name} is not an assignment. Name one from `assignments`.")
    scored = score(notebook, shipped)
    saved = SavedScore(scored.points, scored.out_of, digest_of_answers(notebook))
    record_score(path.parent, shipped.name, saved)
    return "\n\n".join(filter(None, _paragraphs(scored)))


def score(notebook: Notebook, shipped: Shipped) -> Scored:
    assignment = _as_answered(shipped)
    [sheet] = assignment.worksheets
    cells, repairs = rebuild(Matching(sheet, cells_of(notebook)))
    with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as home:
        grader = Grader(assignment, LIMITS, OwnPython(Path(home).resolve()))
        findings = grader.run(Work({sheet.name: cells}))
    notes = {
        "You have typed no STUDENT_ID, so this score is for the data that everyone gets.": (
            PLACEHOLDER_ID in findings.variants
        ),
        f"A cell was stopped for its time or its memory. Each may take {LIMITS.seconds:g} seconds. "
        "Is a loop endless?": findings.hit_a_limit,
        "Some cells are missing, repeated, moved or changed. This score is for the notebook as a "
        "grader would rebuild it. `course repair` mends the file.": bool(repairs),
    }
    questions = {each.name: each for each in questions_in({shipped.name: shipped.source})}
    return Scored(findings.tasks, questions, [note for note, applies in notes.items() if applies])


def _as_answered(shipped: Shipped) -> Assignment:
    """An earlier hand-out keeps its questions. Those that are as today's get today's checks."""
    if not shipped.is_earlier:
        return _assignment(shipped)
    then, today = _assignment(shipped), _assignment(shipped.todays())
    differences = Differences(then.handout, _with_title_of(then, today))
    updated = differences.as_answered()
    if not differences.in_set_up:
        return updated
    # The data may have changed. A value is worked out from them, but a function is given its own.
    pairs = zip(then.slots(), updated.slots(), strict=True)
    slots = tuple(new if _checks_a_function(old) else old for old, new in pairs)
    return replace(updated, worksheets=(replace(updated.worksheets[0], slots=slots),))


def _checks_a_function(slot: Slot) -> bool:
    task = task_in(slot.cell["source"]) if slot.is_test else None
    return bool(task and task.example)


def _with_title_of(then: Assignment, today: Assignment) -> Assignment:
    """Other words on how to work do not make the first task another question."""
    [old], [new] = then.worksheets, today.worksheets
    return replace(today, worksheets=(replace(new, slots=(old.slots[0], *new.slots[1:])),))


def _assignment(shipped: Shipped) -> Assignment:
    return Assignment(
        name=shipped.name,
        worksheets=(worksheet_of(shipped.name, shipped.handout, shipped.source),),
        files={},
        editable_files=frozenset(),
        modules=frozenset(),
        asks_for_id=True,
        seed=PUBLIC_SEED,
    )


def _paragraphs(scored: Scored) -> Iterator[str]:
    total = f"Automatic points: {_of(scored.points, scored.out_of)}"
    yield f"{total}\n{'-' * len(total)}"  # A heading, whose line holds nothing else.
    yield from scored.notes
    for task in scored.automatic:
        result = _of(task.points or 0, task.max_points)
        if task.outcome is TaskOutcome.NOT_ATTEMPTED:
            result += ", not attempted"
        yield f"### {_title(scored, task)} ({result})"
        yield task.message
        if task.section and task.outcome is TaskOutcome.WRONG:
            yield f"Reread “{task.section}”."
    if written := [task for task in scored.tasks if task.by_hand]:
        most = number_text(sum(task.max_points for task in written))
        yield f"## Mark your own writing, out of {most}"
    for task in written:
        question = scored.questions[task.name]
        yield f"### {_title(scored, task)} (out of {number_text(task.max_points)})"
        if task.outcome is TaskOutcome.NOT_ATTEMPTED:
            yield "Not attempted. Write an answer to see the model answer and the rubric."
        else:
            yield "**Your answer.**"
            yield indent(task.answer.strip(), "> ", lambda _: True)
            yield f"**Model answer.** {question.model_answer}"
            yield f"**Rubric.** {question.rubric}"


def _title(scored: Scored, task: TaskResult) -> str:
    return scored.questions[task.name].title or task.name


def _of(points: float, out_of: float) -> str:
    return f"{number_text(points)} of {number_text(out_of)}"
