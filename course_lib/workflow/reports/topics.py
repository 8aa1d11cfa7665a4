"""What to teach again: every point that the class lost, put down to one topic."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from course_lib.workflow.gradebook.results import TaskOutcome, TaskResult

Answers = Mapping[str, list[tuple[str, TaskResult]]]  # By the task's label: student and result.

# Misconceptions that turn up in tasks on other subjects: in words, the section that teaches the
# idea, and the names under which the assignments know the mistake.
MISCONCEPTIONS = (
    (
        "MSE for RMSE, or another square root missed or added",
        "Lesson 02: Mean squared error",
        "no_root took_the_root gave_mse gave_rmse used_rmse square_root squared",
    ),
    (
        "Test rows used in the fit",
        "Lesson 02: Hold some rows back",
        "used_every_row fitted_on_all fitted_on_test refitted_on_test still_fitted_to_all "
        "refitted_with_test_rows fitted_to_the_test_rows",
    ),
    (
        "A model chosen by its training error",
        "Lesson 04: Two ways to be complex",
        "training_error by_training_error chose_by_training_error",
    ),
    (
        "The folds' errors averaged, not pooled",
        "Lesson 09: Pool the errors",
        "mean_of_folds mean_of_mses mean_of_rmses",
    ),
)
_BY_NAME = {
    name: (words, section) for words, section, names in MISCONCEPTIONS for name in names.split()
}


@dataclass
class Loss:
    points: float = 0.0
    students: set[str] = field(default_factory=set)
    tasks: Counter[str] = field(default_factory=Counter)  # How many answers in each, by label.

    def add(self, label: str, student: str, task: TaskResult) -> None:
        self.points += _lost(task)
        self.students.add(student)
        self.tasks[label] += 1


@dataclass
class CommonMistake(Loss):
    section: str = ""
    messages: Counter[str] = field(default_factory=Counter)

    @property
    def message(self) -> str:
        return self.messages.most_common(1)[0][0]


@dataclass
class Topic(Loss):
    """A lesson section or, where `section` is empty, one task that names none."""

    section: str = ""
    causes: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # Points.


def common_mistakes(answers: Answers) -> list[CommonMistake]:
    """Each diagnosed mistake, once however many tasks show it, the costliest first."""
    mistakes: dict[tuple[str, str], CommonMistake] = defaultdict(CommonMistake)
    for label, results in answers.items():
        for student, task in results:
            if task.mistake:
                words, section = _diagnosis(task)
                # A name such as `unchanged` means something else under another section.
                mistake = mistakes[words or task.mistake, section or label]
                mistake.add(label, student, task)
                mistake.section = section
                # Later lines are about one student's own numbers.
                mistake.messages[words or task.message.partition("\n")[0]] += 1
    return sorted(mistakes.values(), key=lambda mistake: (-mistake.points, -len(mistake.students)))


def topics(answers: Answers) -> list[Topic]:
    """The costliest first. An answer that awaits marking has lost nothing yet."""
    found: dict[str, Topic] = defaultdict(Topic)
    for label, results in answers.items():
        # A blank, or a crash, may come without the section that the task's other answers name.
        named = Counter(task.section for _, task in results if task.section and not task.mistake)
        usual = max(named, key=named.__getitem__, default="")
        for student, task in results:
            if _lost(task):
                words, section = _diagnosis(task)
                topic = found[section or usual or label]
                topic.add(label, student, task)
                topic.section = section or usual
                topic.causes[words or _cause(task)] += _lost(task)
    return sorted(found.values(), key=lambda topic: -topic.points)


def _lost(task: TaskResult) -> float:
    return 0.0 if task.points is None else max(task.max_points - task.points, 0.0)


def _diagnosis(task: TaskResult) -> tuple[str, str]:
    """The misconception, if it is a recurring one in our own checks, and the section to teach."""
    own = "", task.section or ""
    return _BY_NAME.get(task.mistake or "", own) if own[1].startswith("Lesson ") else own


def _cause(task: TaskResult) -> str:
    if task.mistake:
        return "Known mistakes"
    if task.outcome is TaskOutcome.NOT_ATTEMPTED:
        return "Not attempted"
    return "Lost in marking" if task.by_hand else "Wrong in ways that no check knows"
