"""What `course grade` tells the instructor at the end, on screen and as CSV."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from course_lib.stats.display import count
from course_lib.workflow.gradebook.changes import Change, Move
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult
from course_lib.workflow.spreadsheets import write_csv
from course_lib.workflow.wording import number_text, printable

MOST_LISTED = 40
_COLUMNS = ("student_id", "status", "score", "max_score", "unmarked", "attention", "repairs")
_CHANGE_COLUMNS = ("student_id", "old_score", "new_score", "task", "old_points", "new_points")


def write_scores(results: AssignmentResults, path: Path) -> None:
    # Scripts read this file, and would take a byte-order mark for part of the first heading.
    write_csv(path, [_COLUMNS, *map(_row, results.students)], encoding="utf-8")


def _row(result: StudentResult) -> tuple[str | float | None, ...]:
    unmarked = sum(task.points is None for task in result.tasks)
    notes = " ".join(result.attention), " ".join(result.repairs)
    return result.student, result.status.value, result.score, result.max_score, unmarked, *notes


def log_changes(changes: Sequence[Change], records: Path) -> Path:
    """Each regrade gets a numbered file among the assignment's records."""
    paths = (records / "changes" / f"{number}.csv" for number in itertools.count(1))
    path = next(path for path in paths if not path.exists())
    rows = [(c.student, *c.score, part, *move) for c in changes for part, move in c.parts.items()]
    write_csv(path, [_CHANGE_COLUMNS, *rows])
    return path


def summary(
    results: AssignmentResults, graded_now: int, changes: Sequence[Change] = ()
) -> list[str]:
    students = results.students
    repaired = {each.student: each.repairs for each in students if each.repairs}
    unscored_first = sorted(students, key=lambda each: each.score is not None)
    flagged = {_standing(each): each.attention for each in unscored_first if each.attention}
    changed = {
        f"{change.student}: {_move(change.score)}": tuple(
            f"{part}: {_move(move)}" for part, move in change.parts.items()
        )
        for change in changes
    }
    lines = [
        *_listing("Repaired", repaired),
        *_listing("Scores changed", changed, "The list of changes, below, has them all."),
        *_listing("Needs attention", flagged),
    ]

    unchanged = f", {len(students) - graded_now:,} unchanged" if graded_now < len(students) else ""
    lines.append(f"{results.assignment}: {count(graded_now, 'submission')} graded{unchanged}.")
    unmarked = sum(any(t.points is None and not t.held for t in s.tasks) for s in students)
    held = sum(bool(each.held_back) for each in students)
    if scores := [each.score for each in students if each.score is not None]:
        lines.append(
            f"Scores{' so far' if unmarked or held else ''} run from {number_text(min(scores))} to "
            f"{number_text(max(scores))} of {number_text(results.max_score)}; "
            f"the median is {number_text(median(scores))}."
        )
    if len(scores) < len(students):
        lines.append(f"No score for {count(len(students) - len(scores), 'student')}: see above.")
    if held:
        lines.append(f"Points are held back for {count(held, 'student')}: see above.")
    if unmarked:
        lines += [
            f"Written answers are still to be marked for {count(unmarked, 'student')}, whose "
            "grades `course export` leaves blank until then.",
            f"Next: `course mark {results.assignment}`, or formgrader.",
        ]
    return [printable(line) for line in lines]


def _move(move: Move) -> str:
    return " to ".join("none" if points is None else number_text(points) for points in move)


def _standing(result: StudentResult) -> str:
    if result.score is None:
        return f"{result.student} (no score: {result.status.value})"
    return f"{result.student} ({number_text(result.score)} of {number_text(result.max_score)})"


def _listing(
    heading: str, notes: dict[str, tuple[str, ...]], rest: str = "--csv FILE lists them all."
) -> Iterator[str]:
    if not notes:
        return
    yield f"{heading} ({len(notes):,}):"
    for student, sentences in list(notes.items())[:MOST_LISTED]:
        yield f"  {student}"
        yield from (f"    {sentence}" for sentence in sentences)
    if len(notes) > MOST_LISTED:
        yield f"  … and {len(notes) - MOST_LISTED:,} more. {rest}"
    yield ""
