"""`course mark`: read the sheets that there are, then write sheets for what is left."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count as numbers
from pathlib import Path

from course_lib.data.tables.cells import as_text
from course_lib.stats.display import count
from course_lib.workflow import versioned_json
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import safe_name
from course_lib.workflow.gradebook.current import results_in_full
from course_lib.workflow.gradebook.marks import Marks, enter_marks, gradebook_identity, read_marks
from course_lib.workflow.gradebook.results import AssignmentResults
from course_lib.workflow.marking.answers import Answer, written_answers, written_questions
from course_lib.workflow.marking.merging import Marking, MergeResult, merge
from course_lib.workflow.marking.sheets import SheetRow, read_sheet_rows, write_sheet
from course_lib.workflow.notebook.questions import Question
from course_lib.workflow.reports.class_report import write_report
from course_lib.workflow.reports.feedback import rewrite_feedback
from course_lib.workflow.wording import some

_MEMORY_VERSION = 1
_REFUSALS_SHOWN = 50
# The last three cannot be read, and are listed so that their marks are not passed over in silence.
_SHEET_SUFFIXES = (".xlsx", ".csv", ".tsv", ".xls", ".ods", ".numbers")


def mark(
    course: CourseFolder,
    assignment: str,
    sheets: Sequence[Path] = (),
    *,
    question: str | None = None,
    markers: int | None = None,
    overwrite: bool = False,
) -> list[str]:
    """Read `sheets`, by default all in `marking/<assignment>/`, and return what to tell the user.

    Unless sheets were named, unmarked answers that are on no sheet then get one; with `markers`,
    all unmarked answers are dealt out afresh. No sheet is ever changed.
    """
    course.require(assignment)
    questions = written_questions(course, assignment)
    chosen = _choose(questions, question, assignment)
    if overwrite and not sheets:
        raise CourseError("With --overwrite, name the sheet whose marks should stand.")
    folder = course.root / "marking" / assignment
    with course.lock():
        folder.mkdir(parents=True, exist_ok=True)
        rows = [row for path in _files(sheets or [folder]) for row in read_sheet_rows(path)]
        results = results_in_full(course, assignment)
        answers = written_answers(assignment, results, questions, course.seed())
        if not answers:
            raise CourseError(f"Nothing is graded yet. Run `course grade {assignment}` first.")
        marks = read_marks(course, assignment, {question.name for question in questions})
        merged = _apply(course, assignment, rows, answers, marks, overwrite)
        # Always, since formgrader or a run that was killed may have left them behind.
        standing = rewrite_feedback(course, assignment)
        write_report(course, standing)

        left = [
            answer
            for answer in answers
            if _needs_a_mark(answer, marks[answer.student])
            and "mark" not in merged.changes.get(answer.code, {})
        ]
        on_a_sheet = set() if markers else {r.code for r in rows if not as_text(r.mark)}
        to_deal = [a for a in left if a.question in chosen and a.code not in on_a_sheet]
        written = [] if sheets and not markers else _deal(folder, to_deal, markers or 1, marks)

    notes = _notes(merged) if rows else []
    notes += _held_back(standing)
    notes += [f"Wrote {path} ({count(n, 'answer')})." for path, n in written]
    if not left:
        export = f"course export {assignment} --gradebook grades.csv"
        return [*notes, f"Every answer is marked. Next, with the LMS's grade file: `{export}`."]
    return [
        *notes,
        f"Unmarked: {len(left):,} of {count(len(answers), 'answer')}. Fill in the sheets in "
        f"{folder}, then run `course mark {assignment}` again.",
    ]


def _choose(questions: list[Question], name: str | None, assignment: str) -> list[Question]:
    if not questions:
        raise CourseError(f"{assignment} has no written questions to mark.")
    chosen = [question for question in questions if name in (None, question.name, question.label)]
    if not chosen:
        labels = some((question.label for question in questions), most=100)
        raise CourseError(f"There is no written question {name!r}. Choose from: {labels}.")
    return chosen


def _files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if path.is_dir():
            # An open spreadsheet leaves a lock file beside itself.
            found = (f for f in sorted(path.rglob("*")) if not f.name.startswith(("~$", ".")))
            files += [f for f in found if f.suffix.lower() in _SHEET_SUFFIXES]
        else:
            files.append(path)
    return list(dict.fromkeys(file.resolve() for file in files))


def _apply(
    course: CourseFolder,
    assignment: str,
    rows: list[SheetRow],
    answers: list[Answer],
    marks: Mapping[str, Marks],
    overwrite: bool,
) -> MergeResult:
    @cache
    def sheet_name(path: Path) -> str:
        inside = path.is_relative_to(course.root)
        return (path.relative_to(course.root) if inside else path).as_posix()

    memory_file = course.records(assignment) / "mark_sheets.json"
    saved = versioned_json.load(memory_file, _MEMORY_VERSION)
    identity = gradebook_identity(course, assignment)
    # A gradebook that was lost and made again gets its marks back from the sheets.
    memory = saved.get("sheets", {}) if saved.get("gradebook", identity) == identity else {}
    entered = {answer.code: _entered(assignment, answer, marks) for answer in answers}
    merged = merge(rows, answers, entered, memory, sheet_name, overwrite)
    if refusals := merged.refusals:
        more = [f"… and {len(refusals) - _REFUSALS_SHOWN} more."] * (
            len(refusals) > _REFUSALS_SHOWN
        )
        lines = ["No marks were recorded. Correct these rows:", *refusals[:_REFUSALS_SHOWN], *more]
        raise CourseError("\n  ".join(lines))
    keys = {answer.code: (answer.student, *answer.task) for answer in answers}
    enter_marks(course, assignment, {keys[code]: new for code, new in merged.changes.items()})
    for sheet, markings in merged.memory.items():
        memory[sheet] = memory.get(sheet, {}) | markings
    versioned_json.save(memory_file, _MEMORY_VERSION, {"gradebook": identity, "sheets": memory})
    return merged


def _entered(assignment: str, answer: Answer, marks: Mapping[str, Marks]) -> Marking:
    """What markers have entered, unless the answer or its maximum has outdated the mark."""
    own = marks.get(answer.student, Marks())
    score, comment = own.scores.get(answer.task), own.comments.get(answer.task)
    if score is None or comment is None:
        raise CourseError(f"The gradebook is out of date. Run `course grade {assignment}`.")
    marking: Marking = {"comment": comment} if comment else {}
    if score.points is None or _needs_a_mark(answer, own):
        return marking
    return marking | {"mark": score.points}


def _needs_a_mark(answer: Answer, marks: Marks) -> bool:
    score = marks.scores[answer.task]
    return score.needs_review or (score.points or 0) > answer.question.max_points


def _held_back(results: AssignmentResults) -> list[str]:
    """Without names, since marking is blind."""
    held = Counter(sentence for student in results.students for sentence in student.held_back)
    return [f"For {count(students, 'student')}, {why}" for why, students in held.items()]


def _deal(
    folder: Path, answers: list[Answer], markers: int, marks: Mapping[str, Marks]
) -> list[tuple[Path, int]]:
    """Write each question's answers to `markers` sheets, and return each path and its length."""
    written = []
    for question in sorted({answer.question for answer in answers}, key=lambda q: q.label):
        own = [answer for answer in answers if answer.question == question]
        addresses = {a.code: marks[a.student].addresses[question.notebook] for a in own}
        parts = min(markers, len(own))
        for part in range(parts):
            stem = safe_name(question.label) + (f"-{part + 1}-of-{parts}" if parts > 1 else "")
            names = (f"{stem}.xlsx" if n == 1 else f"{stem}-batch-{n}.xlsx" for n in numbers(1))
            path = next(folder / name for name in names if not (folder / name).exists())
            write_sheet(path, question, own[part::parts], addresses)
            written.append((path, len(own[part::parts])))
    return written


def _notes(merged: MergeResult) -> list[str]:
    marks, comments = (
        sum(kind in c for c in merged.changes.values()) for kind in ("mark", "comment")
    )
    notes = [f"Recorded {count(marks, 'new mark')} and {count(comments, 'comment')}."]
    if merged.outdated:
        rows = some(f"({row})" for row in merged.outdated)
        notes.append(f"Not used, since the student has resubmitted another answer: {rows}.")
    return notes
