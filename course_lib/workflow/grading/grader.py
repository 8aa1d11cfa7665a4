"""What a worker does to one submission. It touches no course folder, so it runs anywhere."""

import hashlib
from dataclasses import asdict, dataclass, field, replace

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.workflow.assignment.model import Assignment, Worksheet
from course_lib.workflow.course.snapshot import Files
from course_lib.workflow.gradebook.record_files import Record
from course_lib.workflow.gradebook.results import SubmissionStatus, TaskOutcome
from course_lib.workflow.grading.intake.choosing_files import Work, take_in
from course_lib.workflow.grading.intake.origin import notes_on_public_solutions
from course_lib.workflow.grading.intake.reading import Unreadable
from course_lib.workflow.grading.intake.rebuilding import RebuiltCell
from course_lib.workflow.grading.sandbox.execution import Execution, Launcher
from course_lib.workflow.grading.sandbox.messages import Limits
from course_lib.workflow.grading.scoring.walk import Findings, Scorer
from course_lib.workflow.notebook.files import notebook_bytes


@dataclass(frozen=True)
class Submission:
    student: str
    files: Files
    earlier: Files | None = None  # What was graded before, in case `files` are unreadable.
    earlier_handout: str | None = None  # The key of the version which that answered.


@dataclass(frozen=True)
class GradedCopy:
    record: Record
    files: dict[str, bytes] = field(default_factory=dict)  # Its folder under autograded/.


@dataclass(frozen=True)
class Grader:
    assignment: Assignment
    limits: Limits
    server: Launcher

    def take_in(self, submission: Submission) -> tuple[SubmissionStatus, Work]:
        try:
            return SubmissionStatus.GRADED, take_in(self.assignment, submission.files)
        except Unreadable as problem:
            if submission.earlier is None:
                raise
            try:
                earlier = take_in(self.assignment, submission.earlier)
            except Unreadable:
                raise problem from None
            attention = [f"{problem} The earlier submission and its marks stand."]
            return SubmissionStatus.EARLIER_WORK_KEPT, replace(
                earlier, repairs=[], attention=attention
            )

    def run(self, work: Work) -> Findings:
        one_way = hashlib.sha256(f"unseeded code/{self.assignment.seed}".encode()).digest()
        seed, own = int.from_bytes(one_way[:4]), frozenset(self._own_files(work))
        files = work.files | {
            sheet.file_name: _without_secrets(sheet, work.notebooks[sheet.name])
            for sheet in self.assignment.worksheets
        }
        with Execution(self.server, files, self.limits, seed, own) as running:
            notebooks = Scorer(self.assignment, running)
            for worksheet in self.assignment.worksheets:
                notebooks.grade(worksheet, work.notebooks[worksheet.name])
        return notebooks.findings

    def without_score(
        self, submission: Submission, status: SubmissionStatus, attention: tuple[str, ...]
    ) -> GradedCopy:
        graded_from = self.assignment.fingerprint, submission.files.digest
        return GradedCopy(Record(submission.student, status, *graded_from, attention=attention))

    def with_score(
        self, submission: Submission, status: SubmissionStatus, work: Work, findings: Findings
    ) -> GradedCopy:
        attention = [*work.attention, *findings.attention, *_concerns(findings)]
        record = Record(
            student=submission.student,
            status=status,
            assignment_fingerprint=self.assignment.fingerprint,
            submission_digest=submission.files.digest,
            tasks=tuple(findings.tasks),
            variant=next(iter(findings.variants), None),
            repairs=tuple(dict.fromkeys(work.repairs)),
            attention=tuple(dict.fromkeys(attention)),
            limits_hit=asdict(self.limits) if findings.hit_a_limit else None,
            missing_modules=tuple(sorted(set(findings.missing_modules))),
        )
        notebooks = {name: notebook_bytes(each) for name, each in findings.notebooks.items()}
        # The assignment's own files can be large, and whoever records the grade has them.
        return GradedCopy(record, self._own_files(work) | notebooks)

    def _own_files(self, work: Work) -> dict[str, bytes]:
        given = self.assignment.fixed_files
        return {name: content for name, content in work.files.items() if name not in given}


def _without_secrets(sheet: Worksheet, cells: list[RebuiltCell]) -> bytes:
    """The notebook's file as its own code finds it: tests read it, and other notebooks run it."""
    shown = (
        replace(cell, source=cell.slot.handed_out)
        if cell.slot and cell.slot.cell["source"] == cell.source
        else cell
        for cell in cells
    )
    written = [cell.written(position, []) for position, cell in enumerate(shown)]
    return notebook_bytes({**sheet.handout, "nbformat_minor": 5, "cells": written})


def _concerns(findings: Findings) -> list[str]:
    concerns = [
        f"The code imports {module}, which is not installed here. If it should be, install it "
        "and grade again."
        for module in sorted(set(findings.missing_modules))[:5]
    ]
    if {task.outcome for task in findings.tasks} == {TaskOutcome.NOT_ATTEMPTED}:
        concerns.append("No task was attempted. Was the untouched hand-out sent by mistake?")
    if PLACEHOLDER_ID in findings.variants:
        concerns.append("No STUDENT_ID was typed, so the work is graded on the shared variant.")
    if len(findings.variants) > 1:
        concerns.append(f"STUDENT_ID changes along the way: {', '.join(findings.variants)}.")
    return [*concerns, *notes_on_public_solutions(findings.tasks)]
