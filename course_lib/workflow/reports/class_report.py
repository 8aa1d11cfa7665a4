"""The class report: one page on how an assignment went, and what to teach again."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, quantiles

from course_lib.workflow import html
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.groups import absent, teams
from course_lib.workflow.course.roster import Roster
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.record_files import Outline, RecordStore
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    StudentResult,
    TaskOutcome,
    TaskResult,
)
from course_lib.workflow.reports.shared_answers import SharedAnswer, shared_answers
from course_lib.workflow.reports.topics import Answers, common_mistakes, topics
from course_lib.workflow.wording import task_label

BANDS = 10
LOW_SHARE = 0.5
MISTAKES_SHOWN = 10


@dataclass(frozen=True)
class Distribution:
    """Scores as shares of `out_of`. Until marking is done they leave out the written answers."""

    shares: dict[str, float]
    out_of: float
    is_partial: bool

    @property
    def bands(self) -> list[int]:
        # Rounding keeps a share such as 0.7 from falling just short of its band.
        band = Counter(min(int(round(s * BANDS, 6)), BANDS - 1) for s in self.shares.values())
        return [band[index] for index in range(BANDS)]

    @property
    def mean(self) -> float:
        return fmean(self.shares.values())

    @property
    def quartiles(self) -> list[float]:
        shares = list(self.shares.values())
        return quantiles(shares, method="inclusive") if len(shares) > 1 else shares * 3


@dataclass(frozen=True)
class Difficulty:
    """How the class did on one task."""

    label: str
    max_points: float
    by_hand: bool
    tally: Counter[str]
    mean_share: float | None  # None until every answer is marked.


def write_report(course: CourseFolder, results: AssignmentResults) -> Path:
    roster = Roster(course)
    scored = [student for student in results.students if student.score is not None]
    answers = by_task(scored)
    scores, mistakes = distribution(scored), common_mistakes(answers)
    page = html.render(
        "report.html",
        results=results,
        scored=scored,
        unscored=[student for student in results.students if student.score is None],
        unmarked=sum(student.awaits_marking for student in scored),
        flagged=_flagged(scored),
        scores=scores,
        low=sorted((share, who) for who, share in scores.shares.items() if share < LOW_SHARE),
        tasks=difficulties(scored),
        titles=_titles(RecordStore(course, results.assignment).outline()),
        mistakes=mistakes[:MISTAKES_SHOWN],
        rarer_mistakes=mistakes[MISTAKES_SHOWN:],
        topics=topics(answers),
        shared=_shared(course, results.assignment, scored, roster),
        late=_late(results, roster),
        absent=absent(roster, results.assignment),
    )
    path = course.root / "reports" / f"{results.assignment}.html"
    write_atomically(path, page.encode(errors="replace"))
    return path


def distribution(scored: list[StudentResult]) -> Distribution:
    if not any(student.awaits_marking for student in scored):
        out_of = max((student.max_score for student in scored), default=0.0)
        points = {student.student: student.score or 0.0 for student in scored}
        is_partial = False
    else:
        checked = {s.student: [task for task in s.tasks if not task.by_hand] for s in scored}
        out_of = max(sum(task.max_points for task in tasks) for tasks in checked.values())
        points = {who: sum(task.points or 0.0 for task in tasks) for who, tasks in checked.items()}
        is_partial = True
    shares = {student: earned / out_of for student, earned in points.items()} if out_of else {}
    return Distribution(shares, out_of, is_partial)


def difficulties(scored: list[StudentResult]) -> list[Difficulty]:
    """Each task, in the notebook's order."""
    return [
        Difficulty(
            label,
            answers[0][1].max_points,
            answers[0][1].by_hand,
            Counter(_standing(task) for _, task in answers),
            _mean_share([task for _, task in answers]),
        )
        for label, answers in by_task(scored).items()
    ]


def _shared(
    course: CourseFolder, assignment: str, scored: list[StudentResult], roster: Roster
) -> list[tuple[list[str], list[SharedAnswer]]]:
    """Results come without their answers, so these are read from the records behind them."""
    store = RecordStore(course, assignment)
    if not (outline := store.outline()):
        return []
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    code_tasks = set()
    for record in filter(None, (store.get(student.student) for student in scored)):
        for task in record.tasks:
            label = task_label(task.notebook, task.name, len(outline.tasks) > 1)
            if task.answer:
                answers[label][record.student] = task.answer
            if outline.tasks.get(task.notebook, {}).get(task.name, {}).get("answered_in_code"):
                code_tasks.add(label)
    sources = course.notebooks(assignment)
    return shared_answers(answers, code_tasks, sources, teams(roster, assignment))


def by_task(scored: list[StudentResult]) -> Answers:
    several = len({task.notebook for student in scored for task in student.tasks}) > 1
    answers = defaultdict(list)
    for student in scored:
        for task in student.tasks:
            answers[task_label(task.notebook, task.name, several)].append((student.student, task))
    return answers


def _titles(outline: Outline | None) -> dict[str, str]:
    """By label, the heading under which students know a task."""
    notebooks = outline.tasks if outline else {}
    return {
        task_label(notebook, name, len(notebooks) > 1): question["title"].replace("`", "")
        for notebook, questions in notebooks.items()
        for name, question in questions.items()
    }


def _standing(task: TaskResult) -> str:
    if task.points is None:
        return "unmarked"
    if task.max_points == 0:
        is_full = task.outcome in (TaskOutcome.RIGHT, TaskOutcome.WRITTEN)
    else:
        is_full = task.points >= task.max_points
    if is_full:
        return "full"
    if task.points > 0:
        return "part"
    return "blank" if task.outcome is TaskOutcome.NOT_ATTEMPTED else "none"


def _mean_share(answers: list[TaskResult]) -> float | None:
    # Blanks get their 0 at once, so a mean taken before marking ends would be too low.
    if not answers[0].max_points or any(task.points is None for task in answers):
        return None
    return fmean((task.points or 0.0) / task.max_points for task in answers)


def _flagged(scored: list[StudentResult]) -> dict[str, list[str]]:
    students = defaultdict(list)
    for student in scored:
        for reason in student.attention:
            students[reason].append(student.student)
    return students


def _late(results: AssignmentResults, roster: Roster) -> dict[str, list[str]]:
    students = defaultdict(list)
    for student in results.students:
        if (sender := roster.sender(results.assignment, student.student)) and sender.late:
            students[sender.lateness].append(student.student)
    return students
