"""A task as a family: a few choices, and the cells that follow from each set of them."""

import ast
import re
from dataclasses import dataclass
from types import ModuleType
from typing import Any, dataclass_transform

from course_lib.teaching.assignments.specialising import Code, indented, literal, specialised
from course_lib.teaching.exercise import PUBLIC_SOLUTION
from course_lib.teaching.plain import to_plain
from course_lib.teaching.task import Task

_PUBLIC_MISTAKE = f"""\
cl.Mistake(
    {PUBLIC_SOLUTION},
    "This is the result for the task as the public edition sets it. Your hand-out asks "
    "for something else, so compare your steps with its question.",
),"""


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Choices:
    """A task's `Form` adds a field for each choice, with the public edition's as its default."""

    private: bool = True

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


@dataclass(frozen=True, kw_only=True)
class Written:
    """A question that a person marks."""

    name: str
    points: float
    question: str
    answer: str
    rubric: str
    question_cell: str = ""  # Its name, if not `name` followed by _question.
    scratch: str = ""  # A code cell of the student's own, between the question and the answer.

    @property
    def solution_cell(self) -> str:
        return (
            f"=== BEGIN SOLUTION ===\n\n**Model answer.** {self.answer.strip()}\n\n"
            f"**Rubric.** {self.rubric.strip()}\n\n=== END SOLUTION ==="
        )


@dataclass(frozen=True, kw_only=True)
class Coded:
    """A question that is graded automatically, as the text of its three cells."""

    name: str
    points: float
    question: str
    question_cell: str
    solution_cell: str
    check_cell: str


@dataclass(frozen=True)
class Family:
    """One task's file. It sets a coded question, a written one, or the first and then the other."""

    module: ModuleType
    opening: ModuleType

    @property
    def name(self) -> str:
        """The file's, without its number, so that renumbering changes no edition's choices."""
        return self.module.__name__.rpartition(".")[2].partition("_")[2]

    @property
    def public_form(self) -> Choices:
        form: Choices = self.module.Form(private=False)
        return form

    @property
    def private_forms(self) -> list[Choices]:
        return list(self.module.FORMS)

    def written(self, form: Choices) -> Written | None:
        return self.module.written(form) if hasattr(self.module, "written") else None

    def coded(self, form: Choices) -> Coded | None:
        if not hasattr(self.module, "solution"):
            return None
        task: Task = self.module.visible(form)
        return Coded(
            name=task.name,
            points=task.points,
            question=self.module.question(form).strip(),
            question_cell=getattr(self.module, "QUESTION_CELL", f"{task.name}_question"),
            solution_cell=self._solution_cell(task, form),
            check_cell=(
                f"{self._visible_check(task, form)}\n\n\n### BEGIN HIDDEN TESTS\n@task.hidden\n"
                f"{self._hidden_check(task, form)}\n\n\n### END HIDDEN TESTS\ntask.check()"
            ),
        )

    def _solution(self, form: Choices) -> Code:
        code = specialised(self.module.solution, form)
        if hasattr(self.module, "arguments"):
            return Code(self.module.arguments(form), code.body)
        return code

    def _solution_cell(self, task: Task, form: Choices) -> str:
        code = self._solution(form)
        if task.example is None:
            return _as_solution(code.as_assignment(task.name))
        return Code(code.arguments, _as_solution(code.body)).as_function(task.name)

    def _visible_check(self, task: Task, form: Choices) -> str:
        steps = specialised(self.module.visible, form).as_assignment("task")
        if task.example and task.gives is ...:
            names = Task.clean_names()
            exec(self._solution(form).as_function(task.name), names)
            gives = _to_four_figures(to_plain(task.example(names[task.name])))
            steps = steps.replace("gives=...", f"gives={literal(gives)}")
        # Outside a function, a definition has two empty lines on each side.
        cell = f"from course_lib import Task\n\n{steps}"
        return re.sub(r"(?m)(^    .*|(?=\n\ndef ))\n\n(?=\S)", "\\1\n\n\n", cell)

    def _hidden_check(self, task: Task, form: Choices) -> str:
        code = specialised(self.module.hidden, form)
        if hasattr(self.module, "arguments"):
            # Feedback names an argument as the reference does, so that must be as the question does.
            code = Code(code.arguments, code.body.replace("*given", self.module.arguments(form)))
        if not form.private:
            return code.as_function("_")
        steps, exercise = code.split_at_result()
        mistake = indented(indented(_PUBLIC_MISTAKE))
        exercise, found = re.subn(r"mistakes=\[", f"mistakes=[\n{mistake}", exercise, count=1)
        if not found:
            raise ValueError(f"End {self.name}'s `hidden` in `return cl.Exercise(mistakes=[…])`.")
        body = f"{steps}{self._public_solution(task)}\n\nreturn {exercise}"
        return Code(code.arguments, body).as_function("_")

    def _public_solution(self, task: Task) -> str:
        """What pasting the public edition's solution into a private hand-out would do."""
        code = self._solution(self.public_form)
        if task.example is None:
            setup = ast.parse(self.opening.setup(private=True))
            quiet = (ast.unparse(step) for step in setup.body if not isinstance(step, ast.Expr))
            code = Code("STUDENT_ID=student_id", "\n".join([*quiet, "", code.body]))
        return code.as_function(PUBLIC_SOLUTION)


def how_to_work(assignment: str, private: bool) -> str:
    """The steps at the top of every hand-out."""
    check = (
        "In a terminal, from the folder that holds this notebook, run "
        f"`course check {assignment}.ipynb`."
        if private
        else "In a terminal, from your workspace folder, run "
        f"`course check assignments/{assignment}/{assignment}.ipynb`."
    )
    score = (
        ""
        if private
        else "\n6. To see your points and what you got wrong, run `cl.score_notebook()` in a new "
        "cell. It also shows model answers to the written questions that you have answered."
    )
    return f"""\
**How to work**

1. Type your student ID between the quotes in the next cell, and run it. It decides your data, so your numbers will differ from your classmates'.
2. In each answer cell, replace `raise NotImplementedError()` with your code. Written answers go in the text cell under the question: double-click it to type.
3. Run the check cell under each answer. It is only a first test, of one example or of the form of your answer. Grading tests more. You need not read the code in the check cells.
4. When you have finished, choose **Kernel › Restart Kernel and Run All Cells**, and save.
5. {check}{score}

If you delete, paste or split a cell by accident, save and run `cl.repair_notebook()` in a new cell. It keeps your work."""


def _as_solution(code: str) -> str:
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def _to_four_figures(value: Any) -> Any:
    if isinstance(value, dict):
        return {label: _to_four_figures(part) for label, part in value.items()}
    if isinstance(value, list):
        return [_to_four_figures(item) for item in value]
    return float(f"{round(value, 10):z.4g}") if isinstance(value, float) else value
