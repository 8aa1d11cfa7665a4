"""The class report: one page on how an assignment went, and what to teach again."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, quantiles

from course_lib.workflow import html
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.groups import absent
from course_lib.workflow.course.roster import Roster
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.record_files import Outline, RecordStore
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    StudentResult,
    TaskOutcome,
    TaskResult,
)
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


@dataclass(frozen=True)
class CommonMistake:
    task: str
    message: str
    section: str
    students: list[str]


def write_report(course: CourseFolder, results: AssignmentResults) -> Path:
    roster = Roster(course)
    scored = [student for student in results.students if student.score is not None]
    scores, mistakes = distribution(scored), common_mistakes(scored)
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
        sections=sections_to_revisit(mistakes),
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
        for label, answers in _by_task(scored).items()
    ]


def common_mistakes(scored: list[StudentResult]) -> list[CommonMistake]:
    """Each diagnosed mistake, the most common first."""
    makers = defaultdict(list)
    for label, answers in _by_task(scored).items():
        for student, task in answers:
            if task.mistake:
                makers[label, task.mistake, task.section or ""].append((student, task.message))
    mistakes = []
    for (label, _, section), made in makers.items():
        students, messages = zip(*made, strict=True)
        [(usual_message, _)] = Counter(messages).most_common(1)
        mistakes.append(CommonMistake(label, usual_message, section, list(students)))
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))


def sections_to_revisit(mistakes: list[CommonMistake]) -> list[tuple[str, int]]:
    """Each lesson section, and how many students made at least one of its mistakes."""
    students = defaultdict(set)
    for mistake in mistakes:
        if mistake.section:
            students[mistake.section].update(mistake.students)
    return Counter({section: len(who) for section, who in students.items()}).most_common()


def _by_task(scored: list[StudentResult]) -> dict[str, list[tuple[str, TaskResult]]]:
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
