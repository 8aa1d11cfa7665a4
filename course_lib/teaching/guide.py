"""The `lesson` object in each notebook: checks, hints, solutions, votes, quiz and practice."""

import sys
from collections import Counter
from collections.abc import Mapping
from typing import Any

from course_lib.teaching import lessons, practice, progress_log
from course_lib.teaching.display.listings import show_code, worked_solution
from course_lib.teaching.display.live import assets_html, live_html
from course_lib.teaching.display.notices import publish, show_notice, show_verdict
from course_lib.teaching.display.practice import form_html, working_lines
from course_lib.teaching.display.quiz import show_quiz
from course_lib.teaching.display.vote import hide_results, show_vote
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.judging import Outcome, check_in
from course_lib.teaching.practice import answers
from course_lib.teaching.practice.question import PracticeQuestion


def lesson(number: int) -> "Lesson":
    """Open a lesson's checks and quiz, and give figures the course's style."""
    from course_lib.teaching.display.figures import use_style  # A web page has no matplotlib.

    use_style()
    opened = Lesson(number)
    if opened.votes:
        hide_results()
    return opened


class Lesson:
    _HOW_TO_GET_A_HINT = 'Run `lesson.hint("{name}")` in a new cell.'
    _HOW_TO_GET_A_SOLUTION = '`lesson.solution("{name}")` shows a solution.'

    def __init__(self, number: int) -> None:
        content = lessons.content(number)
        self.number = number
        self.exercises: dict[str, Exercise] = {each.name: each for each in content.EXERCISES}
        self.votes = {vote.name: vote for vote in content.VOTES}
        self._questions = content.QUIZ
        self._wrong_tries: Counter[str] = Counter()
        self._hints_given: Counter[str] = Counter()
        self._drawn: list[PracticeQuestion] = []

    def __repr__(self) -> str:
        return f"Lesson {self.number:02d}, with the exercises {', '.join(self.exercises)}"

    def check(self, name: str, *, record: bool = True) -> None:
        """Judge what the notebook holds under `name`. With `record=False` it counts as no try."""
        if not (exercise := self._find(name)):
            return
        namespace = sys._getframe(1).f_globals
        if record:
            self._check_in(exercise, namespace)
        else:
            verdict = check_in(exercise, namespace)
            show_verdict(verdict, verdict.detail)

    def _check_in(self, exercise: Exercise, namespace: Mapping[str, Any]) -> Outcome:
        verdict = check_in(exercise, namespace)
        if verdict.outcome is not Outcome.NOT_ATTEMPTED:
            progress_log.record(self.number, exercise.name, verdict.outcome)
        show_verdict(verdict, verdict.detail)
        if verdict.outcome is Outcome.WRONG:
            self._wrong_tries[exercise.name] += 1
            if self._wrong_tries[exercise.name] > 1:
                self.hint(exercise.name)
            else:
                show_notice("For a hint", self._HOW_TO_GET_A_HINT.format(name=exercise.name))
        return verdict.outcome

    def hint(self, name: str) -> None:
        """Show the hints so far, and one more."""
        if not (exercise := self._find(name)):
            return
        self._hints_given[exercise.name] += 1
        given = exercise.hints[: self._hints_given[exercise.name]]
        for number, hint in enumerate(given, start=1):
            show_notice(f"Hint {number} of {len(exercise.hints)}", hint)
        if len(given) == len(exercise.hints):
            show_notice("No more hints", self._HOW_TO_GET_A_SOLUTION.format(name=exercise.name))

    def solution(self, name: str) -> None:
        if exercise := self._find(name):
            show_code(worked_solution(exercise))

    def vote(self, name: str) -> None:
        """Ask for a prediction. The rest of the section is hidden until it is made or skipped."""
        if name not in self.votes:
            raise ValueError(f"There is no vote {name!r}. This lesson has {list(self.votes)}.")
        show_vote(self.votes[name], self.number)

    def quiz(self) -> None:
        show_quiz(self._questions, f"quiz-{self.number:02d}")

    def practice(self, *answer: object) -> None:
        """Draw a new question. Where no form can be shown, `practice(2.5)` answers the last one."""
        if self.number not in practice.numbers():
            show_notice("No practice questions", "They begin in lesson 01.")
        elif not answer:
            self._drawn.append(question := practice.draw(self.number, turn=len(self._drawn)))
            how = 'To answer, run lesson.practice("…") with your answer between the quotes.'
            again = '<p class="wip-again">For a new question, run this cell again.</p>'
            form = live_html("question", form_html(question) + again, assets_html("practice"))
            publish({"text/plain": f"{question.text()}\n\n{how}", "text/html": form})
        elif not self._drawn:
            show_notice("No question yet", "Run `lesson.practice()` to draw one.")
        elif len(answer) > 1:  # which is how Python reads a decimal comma
            show_notice("Not read", 'Put your answer in quotes, as in `lesson.practice("2,5")`.')
        else:
            reply = answers.judge(self._drawn[-1], str(answer[0]))
            show_notice(*reply, tone="good" if reply is answers.RIGHT else "bad")
            if reply not in (answers.NOT_A_NUMBER, answers.NOT_AN_OPTION):
                show_notice("The working", "\n".join(working_lines(self._drawn[-1])))

    def _find(self, name: Any) -> Exercise | None:
        name = getattr(name, "__name__", name)  # the function itself is as good as its name
        if isinstance(name, str) and name in self.exercises:
            return self.exercises[name]
        names = ", ".join(f'`"{known}"`' for known in self.exercises)
        show_notice("No such exercise", f"Give its name in quotes. This lesson has {names}.", "bad")
        return None
