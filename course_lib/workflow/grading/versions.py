"""Work on an earlier hand-out: recognising it by its text, and losing it no points for that."""

from collections.abc import Sequence
from dataclasses import replace

from course_lib.workflow.assignment.handouts import Differences
from course_lib.workflow.assignment.model import Assignment, Handout, Slot, Worksheet
from course_lib.workflow.gradebook.results import SubmissionStatus, TaskOutcome, TaskResult
from course_lib.workflow.grading.grader import Grader, Submission
from course_lib.workflow.grading.intake.choosing_files import Work
from course_lib.workflow.grading.intake.matching_cells import Matching
from course_lib.workflow.grading.intake.origin import is_same_edition
from course_lib.workflow.grading.intake.reading import StudentCell
from course_lib.workflow.grading.scoring.walk import Findings

_EARLIER = "This work is on an earlier version of the hand-out."
_NO_CHECK = "its question has changed, and the earlier check is not known; see `course adjust`"
_NOT_ASKED = "it was not in this student's hand-out; see `course adjust`"


def run_as_answered(
    grader: Grader, submission: Submission
) -> tuple[SubmissionStatus, Work, Findings, str]:
    """Run the work, and give the key of the hand-out that it answers.

    Work on an earlier one runs under both versions, and each task gets its better result. So a
    corrected check helps everybody, and a changed question costs nobody anything.
    """
    status, work = grader.take_in(submission)
    findings, today = grader.run(work), grader.assignment.handout
    versions = (today, *grader.assignment.earlier)
    # Earlier work is kept with the instructor's cells in it, which no longer tell.
    known = submission.earlier_handout if status is SubmissionStatus.EARLIER_WORK_KEPT else None
    answered = next((v for v in versions if v.key == known), None) or _recognise(work, versions)
    if answered is today:
        answered = _as_the_notebooks_have_it(grader.assignment, work)
    if answered.key == today.key:
        return status, work, findings, today.key

    differences = Differences(answered, grader.assignment)
    then = replace(grader, assignment=differences.as_answered())
    _, work_then = then.take_in(submission)
    found_then = then.run(work_then) if answered.has_checks else findings
    results_then = {(task.notebook, task.name): task for task in found_then.tasks}
    tasks = [
        _fairest(task, results_then.get((task.notebook, task.name)), differences)
        for task in findings.tasks
    ]
    findings = replace(
        found_then,
        tasks=tasks,
        checks=[*found_then.checks, *findings.checks],
        notebooks=findings.notebooks,  # Formgrader knows today's cells only.
        hit_a_limit=findings.hit_a_limit or found_then.hit_a_limit,
    )
    changed = [f"“{t.name}”" for t in tasks if differences.is_changed((t.notebook, t.name))]
    note = f"{_EARLIER} Changed since: {', '.join(changed)}." if changed else _EARLIER
    work = replace(work, repairs=[note, *work_then.repairs], attention=work_then.attention)
    return status, work, findings, answered.key


def _recognise(work: Work, versions: Sequence[Handout]) -> Handout:
    """The version with most lines in the notebooks, then with fewest absent, then the first."""
    sent = {
        name: {line.strip() for cell in matching.cells for line in cell.text.splitlines()}
        for name, matching in work.matchings.items()
    }

    def likeness(version: Handout) -> tuple[int, int]:
        lines = {
            (sheet.name, line.strip(), slot.is_answer)
            for sheet in version.worksheets
            for slot in sheet.slots
            for line in slot.handed_out.splitlines()
            if sheet.name in sent and line.strip()
        }
        present = {(name, line) for name, line, _ in lines if line in sent[name]}
        absent = [line for name, line, in_answer in lines if not (in_answer or line in sent[name])]
        return len(present), -len(absent)

    return max(versions, key=likeness) if len(versions) > 1 else versions[0]


def _as_the_notebooks_have_it(assignment: Assignment, work: Work) -> Handout:
    """A version of which the folder has no copy shows in given cells that read otherwise.

    Nothing taken from them is run or earns points: it can only hold points for the instructor.
    Another edition was never this course's hand-out, so it is no version of it.
    """
    worksheets = tuple(
        _with_their_cells(sheet, work.matchings[sheet.name])
        if sheet.name in work.matchings and is_same_edition(sheet, work.matchings[sheet.name].cells)
        else sheet
        for sheet in assignment.worksheets
    )
    return Handout(worksheets, assignment.files, has_checks=False)


def _with_their_cells(sheet: Worksheet, matching: Matching) -> Worksheet:
    slots = []
    for slot, found in zip(sheet.slots, matching.found, strict=True):
        theirs = [matching.cells[c] for c in found]
        is_other = theirs and all(_is_another_version(cell, slot) for cell in theirs)
        slots.append(replace(slot, handed_out=theirs[0].source) if is_other else slot)
    pairs = zip(sheet.handout["cells"], slots, strict=True)
    cells = [{**cell, "source": slot.handed_out} for cell, slot in pairs]
    return replace(sheet, slots=tuple(slots), handout={**sheet.handout, "cells": cells})


def _is_another_version(cell: StudentCell, slot: Slot) -> bool:
    if slot.is_answer or cell.kind != slot.kind:
        return False
    if cell.is_intact is not None:
        return cell.is_intact
    # With no checksum: students do edit tests, and add to a question, but seldom reword one.
    return slot.kind == "markdown" and not set(slot.handed_out.split()) <= set(cell.source.split())


def _fairest(now: TaskResult, then: TaskResult | None, differences: Differences) -> TaskResult:
    key = now.notebook, now.name
    is_changed = differences.is_changed(key)
    now = replace(now, asked=differences.wording.get(key, "") if is_changed else "")
    is_full = now.outcome is TaskOutcome.RIGHT or not now.max_points
    if differences.is_new(key):
        return now if is_full else _held(now, _NOT_ASKED)
    if then is None or not differences.earlier.has_checks:
        in_doubt = (is_changed or differences.in_set_up) and now.answer
        return _held(now, _NO_CHECK) if in_doubt and not (is_full or now.by_hand) else now
    if then.by_hand != now.by_hand:
        return now if is_full or now.by_hand else _held(now, _NO_CHECK)
    if then.points and then.max_points != now.max_points:
        then = replace(then, points=then.points / then.max_points * now.max_points)
    then = replace(then, max_points=now.max_points, asked=now.asked)
    return now if (now.points or 0) > (then.points or 0) else then


def _held(task: TaskResult, why: str) -> TaskResult:
    return replace(task, points=None, held=why, message="", mistake=None, section=None)
