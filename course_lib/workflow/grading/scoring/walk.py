"""Going through a student's rebuilt notebooks, cell by cell, and scoring each task."""

import time
from dataclasses import dataclass, field, replace

from course_lib.workflow.assignment.author import Author
from course_lib.workflow.assignment.check_cells import is_task_cell
from course_lib.workflow.assignment.model import Assignment, Slot, Worksheet
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.gradebook.results import TaskOutcome, TaskResult
from course_lib.workflow.grading.intake.rebuilding import RebuiltCell
from course_lib.workflow.grading.sandbox.execution import Execution
from course_lib.workflow.grading.sandbox.messages import RunCell
from course_lib.workflow.grading.scoring.course_checks import read_variant, score_check
from course_lib.workflow.grading.scoring.plain_tests import Score, answer_failure, score_test
from course_lib.workflow.grading.scoring.replies import CellEffects, Output, text_output
from course_lib.workflow.grading.scoring.second_thoughts import redefined_below
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.for_markers import concealed

TIME_LIMITS_FOR_ADDED_CELLS = 5  # All of them together, in multiples of one cell's limit.
MOST_OUTPUT = 20 * MEGABYTE
LONGEST_ANSWER_KEPT = 20_000


@dataclass(frozen=True)
class CheckRun:
    """What one test did, which only the instructor may see."""

    notebook: str
    slot: Slot
    effects: CellEffects


@dataclass
class Findings:
    tasks: list[TaskResult] = field(default_factory=list)
    notebooks: dict[str, Notebook] = field(default_factory=dict)  # With outputs, by file name.
    variants: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    missing_modules: list[str] = field(default_factory=list)
    hit_a_limit: bool = False
    failures: list[tuple[Slot, CellEffects]] = field(default_factory=list)  # Uncensored.
    checks: list[CheckRun] = field(default_factory=list)


class Scorer:
    def __init__(self, assignment: Assignment, execution: Execution) -> None:
        self.findings = Findings()
        self._assignment, self._execution = assignment, execution
        self._hidden_test_has_run = False
        self._added_cells_time = 0.0
        self._output_left = MOST_OUTPUT
        self._own_lines: set[str] = set()
        self._answers: list[tuple[RebuiltCell, CellEffects]] = []  # Those that the next test tests.

    def grade(self, worksheet: Worksheet, cells: list[RebuiltCell]) -> None:
        self._execution.open_notebook(worksheet.students_names)
        own = (cell for cell in cells if cell.author is not Author.INSTRUCTOR)
        self._own_lines = {line.strip() for cell in own for line in cell.source.splitlines()}
        self._answers, tested = [], False
        written = []
        for position, cell in enumerate(cells):
            slot = cell.slot
            if slot and slot.is_test:
                outputs, tested = self._test(worksheet, slot), True
                self._note_second_thoughts(cells[position + 1 :])
            else:
                run = self._run(cell)
                outputs = run.outputs
                if slot and slot.by_hand:
                    self.findings.tasks.append(_for_the_marker(worksheet, slot, cell))
                if slot and slot.is_answer and slot.kind == "code":
                    self._answers = [*([] if tested else self._answers), (cell, run)]
                    tested = False
            graded = cell.written(position, self._within_limit(outputs))
            if slot and slot.hides_something and not slot.is_answer:
                told = self.findings.tasks[-1].message if slot.is_test else ""
                graded = concealed(graded, slot.handed_out, told)
            written.append(graded)
        if self._assignment.asks_for_id and not self.findings.variants:
            self._variant()
        notebook = {**worksheet.handout, "nbformat_minor": 5, "cells": written}
        self.findings.notebooks[worksheet.file_name] = notebook

    def _run(self, cell: RebuiltCell) -> CellEffects:
        if cell.kind != "code" or not cell.runs or not cell.source.strip():
            return CellEffects()
        return self._execute(RunCell(cell.source, cell.author), cell.slot)

    def _execute(self, request: RunCell, slot: Slot | None) -> CellEffects:
        if slot:
            self._hidden_test_has_run |= slot.hides_something
            run = CellEffects.from_reply(self._execution.run(request))
        else:
            run = self._execute_added(request)
        self._note_trouble(slot, run)
        if run.error and self._hidden_test_has_run:
            return replace(run, error=run.error.censored(self._own_lines))
        return run

    def _execute_added(self, request: RunCell) -> CellEffects:
        """A student can add any number of cells, so their time is limited in all."""
        allowance = TIME_LIMITS_FOR_ADDED_CELLS * self._execution.limits.seconds
        if self._added_cells_time > allowance:
            self._note_limit(None, "was cut short, the added cells having used up their time")
            if self._added_cells_time > 3 * allowance:
                return CellEffects([text_output("[Not run: the added cells took too long.]")])
            request = replace(request, definitions_only=True)
        started = time.monotonic()
        reply = self._execution.run(request)
        self._added_cells_time += time.monotonic() - started
        return CellEffects.from_reply(reply)

    def _test(self, worksheet: Worksheet, slot: Slot) -> list[Output]:
        source = slot.cell["source"]
        if is_task_cell(source):
            self._hidden_test_has_run = True
            variant, seed = self._variant(), self._assignment.seed
            score, run = score_check(slot, self._execution, variant, seed, self._own_lines)
            self._note_trouble(slot, run)
        else:
            run = self._execute(RunCell(source, Author.INSTRUCTOR), slot)
            score = score_test(slot, run, self._own_lines, self._assignment.harmless_stderr)
        if score.oddity:
            self.findings.attention.append(score.oddity)
        self.findings.tasks.append(self._result(worksheet, slot, score))
        self.findings.checks.append(CheckRun(worksheet.name, slot, run))
        return run.outputs

    def _result(self, worksheet: Worksheet, slot: Slot, score: Score) -> TaskResult:
        attempts = [(cell, run) for cell, run in self._answers if cell.attempted]
        failures = [text for _, run in attempts if (text := answer_failure(run, self._own_lines))]
        untouched = bool(self._answers) and not attempts
        if score.points >= slot.points and (slot.points or not score.message):
            outcome, message = TaskOutcome.RIGHT, ""
        elif not score.points and not score.mistake and untouched:
            outcome, message = TaskOutcome.NOT_ATTEMPTED, ""
        elif score.blank:
            outcome = TaskOutcome.WRONG if failures else TaskOutcome.NOT_ATTEMPTED
            message = " ".join(failures) or score.message
        else:
            outcome, message = TaskOutcome.WRONG, " ".join([*failures, score.message])
        return TaskResult(
            notebook=worksheet.name,
            name=str(slot.name),
            max_points=slot.points,
            points=float(min(score.points, slot.points)),
            outcome=outcome,
            message=message,
            mistake=score.mistake,
            section=None if outcome is TaskOutcome.RIGHT else score.section,
            answer=_kept("\n\n".join(cell.source for cell, _ in attempts)),
        )

    def _note_second_thoughts(self, below: list[RebuiltCell]) -> None:
        """Only a person can tell a correction from an experiment, so it changes no points."""
        task = self.findings.tasks[-1]
        if task.outcome is not TaskOutcome.WRONG:
            return
        if names := redefined_below((cell for cell, _ in self._answers), below):
            again = f"`{names[0]}` is defined again below the test"
            self.findings.attention.append(
                f"“{task.name}” lost points, but {again}. If that is a correction, give its "
                "points with `course adjust`."
            )
            message = f"{task.message}\n\n{again}, which saw only the version above it."
            self.findings.tasks[-1] = replace(task, message=message)

    def _variant(self) -> str:
        variant = read_variant(self._execution)
        if variant not in self.findings.variants:
            self.findings.variants.append(variant)
        return variant

    def _note_trouble(self, slot: Slot | None, run: CellEffects) -> None:
        if slot and (run.error or run.stop):
            self.findings.failures.append((slot, run))
        if run.stop:
            self._note_limit(slot, run.stop)
        elif run.error is None:
            return
        elif run.error.name == "MemoryError":
            self._note_limit(slot, "asked for too much memory")
        elif run.error.is_a_denial:
            self._note(slot, f"tried something that graded code may not: {run.error.message}")
        elif (module := run.error.missing_module) and not self._assignment.leaves_to_students(
            module
        ):
            self.findings.missing_modules.append(module)

    def _note_limit(self, slot: Slot | None, what_happened: str) -> None:
        self.findings.hit_a_limit = True
        self._note(slot, what_happened)

    def _note(self, slot: Slot | None, what_happened: str) -> None:
        cell = f"The cell “{slot.name}”" if slot and slot.name else "A cell"
        self.findings.attention.append(f"{cell if slot else 'An added cell'} {what_happened}.")

    def _within_limit(self, outputs: list[Output]) -> list[Output]:
        size = len(str(outputs))
        if size > self._output_left:
            return [text_output("[Left out: this notebook has too much output.]")]
        self._output_left -= size
        return outputs


def _for_the_marker(worksheet: Worksheet, slot: Slot, cell: RebuiltCell) -> TaskResult:
    blank = slot.is_answer and not cell.attempted
    return TaskResult(
        notebook=worksheet.name,
        name=str(slot.name),
        max_points=slot.points,
        points=0.0 if blank else None,
        outcome=TaskOutcome.NOT_ATTEMPTED if blank else TaskOutcome.WRITTEN,
        by_hand=True,
        answer=_kept(cell.source) if cell.attempted else "",
    )


def _kept(answer: str) -> str:
    if len(answer) <= LONGEST_ANSWER_KEPT:
        return answer
    return f"{answer[:LONGEST_ANSWER_KEPT]}\n\n[The rest is in the notebook.]"
