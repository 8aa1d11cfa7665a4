"""`course export`: the LMS's grade file filled in, the feedback zip, and points by question."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course_lib.data.tables.numbers import parse_number
from course_lib.stats.display import count
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.roster import MoodleRow, Origin, Roster
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult, SubmissionStatus
from course_lib.workflow.lms.grade_file import GradeFile, Row, Wanted, read_grade_file
from course_lib.workflow.lms.matching import RowMatches, match
from course_lib.workflow.lms.names import FEEDBACK_PAGE
from course_lib.workflow.reports.class_report import write_report
from course_lib.workflow.reports.feedback import rewrite_feedback
from course_lib.workflow.spreadsheets import write_csv
from course_lib.workflow.wording import number_text, some, task_label

_NOT_TO_GRADE = {"ex": "Excused in the LMS", "n/a": "Shown as N/A in the LMS"}


@dataclass(frozen=True)
class Export:
    summary: str
    exceptions: dict[str, list[str]]  # Everyone to whom each heading applies.
    files: dict[str, Path]
    advice: str  # What to do about unmarked work, if there is any.


def export(
    course: CourseFolder,
    assignment: str,
    out: Path | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
) -> Export:
    """Export the current marks, formgrader's included. With no `gradebook`, `out` is our table."""
    course.require(assignment)
    out = out or course.root / "exports" / f"{assignment}.csv"
    if out_of is not None and not 0 < out_of < 1e9:
        raise CourseError(f"--out-of must be a positive number; got {out_of:g}.")
    course.check_output(out)
    file = None
    if gradebook is not None:
        if gradebook.resolve() in (out.resolve(), _beside(out, "questions.csv").resolve()):
            raise CourseError(f"That would overwrite {gradebook}. Give --out another name.")
        others = [name for name in course.assignments() if name != assignment]
        file = read_grade_file(gradebook, Wanted(assignment, others, column, out_of))
    with course.lock():
        return write_export(course, rewrite_feedback(course, assignment), out, file)


def write_export(
    course: CourseFolder, results: AssignmentResults, out: Path, file: GradeFile | None
) -> Export:
    if not results.students:
        raise CourseError(f"Nothing is graded yet. Run `course grade {results.assignment}` first.")
    roster = Roster(course)
    exceptions: dict[str, list[str]] = defaultdict(list)
    for student in results.students:
        if student.held_back:
            exceptions["No grade yet"].append(f"{student.student}: {' '.join(student.held_back)}")
    files = {}
    if file is None:
        summary = (
            f"Exported {count(len(results.students), 'student')}. To have your LMS's grade file "
            "filled in, add --gradebook FILE."
        )
    else:
        matching = _match(file, results, roster)
        grades = _grades(file, results, matching, exceptions)
        files["Grades to upload"] = out
        write_atomically(out, file.filled(grades))
        _remember_participants(file, roster, results.assignment)
        summary = _summary(file, results, len(grades))

    files["Feedback to upload"] = feedback = _beside(out, "feedback.zip")
    files["Points by question"] = questions = _beside(out, "questions.csv") if file else out
    write_atomically(feedback, _zipped(_feedback_pages(results, roster, exceptions)))
    write_csv(questions, _by_question(results, roster))
    files["Class report"] = write_report(course, results)
    return Export(summary, dict(exceptions), files, _advice(results))


def _advice(results: AssignmentResults) -> str:
    unmarked = [
        each.student
        for each in results.students
        if any(task.points is None and not task.held for task in each.tasks)
    ]
    if not unmarked:
        return ""
    name = results.assignment
    return (
        f"No grade was written for {count(len(unmarked), 'student')} whose written answers are "
        f"not marked yet, since the points so far would pass for a final grade: "
        f"{some(unmarked, most=5)}.\n"
        f"Mark them with `course mark {name}`, or in formgrader, then export again.\n"
        f"For the points so far: `course grade {name} --csv scores.csv`."
    )


def final_score(student: StudentResult) -> float | None:
    return None if student.awaits_marking else student.score


def standing(student: StudentResult) -> str:
    return "awaiting_marking" if student.awaits_marking else str(student.status)


def _beside(out: Path, ending: str) -> Path:
    return out.with_name(f"{out.stem}-{ending}")


def _match(file: GradeFile, results: AssignmentResults, roster: Roster) -> RowMatches:
    students = [student.student for student in results.students]
    matching = match(file, students, roster, results.assignment)
    if not matching.rows:
        reasons = some((f"{who} ({why})" for who, why in matching.unmatched.items()), most=3)
        raise CourseError(
            f"No row of the grade file matches a submission: {reasons}. Is it the file of "
            f"{results.assignment}, from the LMS that the submissions came from?"
        )
    return matching


def _grades(
    file: GradeFile,
    results: AssignmentResults,
    matching: RowMatches,
    exceptions: dict[str, list[str]],
) -> dict[Row, float]:
    """The grade for each row that gets one. Everyone else goes in `exceptions`."""
    grades = {}
    for student in results.students:
        who, row = student.student, matching.rows.get(student.student)
        if row is None:
            exceptions["Submitted, but matched to no row"] += [f"{who} ({matching.unmatched[who]})"]
        elif reason := _NOT_TO_GRADE.get(row.grade.casefold()):
            exceptions[f"{reason}, so left as it was"].append(who)
        elif student.awaits_marking:
            continue  # Often the whole class, so `_advice` speaks of them together.
        elif student.score is None:
            exceptions["No score, so not filled in"].append(f"{who} ({student.status})")
        else:
            grades[row] = grade = _scaled(student.score, results.max_score, file.maximum)
            if file.lms is Origin.MOODLE and file.maximum and grade > file.maximum:
                grades[row] = grade = file.maximum
                exceptions["Cut to the maximum, above which Moodle skips a grade"].append(who)
            if student.attention:
                exceptions["Filled in, but flagged in the class report"].append(who)
            before = parse_number(row.grade)
            if row.grade and not (before and grade in before.readings.values()):
                change = f"{who} ({row.grade} to {number_text(grade)})"
                exceptions["Had another grade in the LMS, now replaced"].append(change)
    matched = set(matching.rows.values())
    if others := [str(row) for row in file.rows if row not in matched]:
        exceptions["In the grade file, but matched to no submission"] = others
    return grades


def _scaled(score: float, max_score: float, maximum: float | None) -> float:
    if maximum is not None and max_score <= 0:
        raise CourseError("The assignment carries no points, so there is nothing to scale.")
    return round(score if maximum is None else score / max_score * maximum, 2)


def _summary(file: GradeFile, results: AssignmentResults, filled: int) -> str:
    points = number_text(results.max_score)
    scale = (
        f"with points out of {points}, since the file gives no maximum (--out-of sets one)"
        if file.maximum is None
        else f"scaling {points} points to {number_text(file.maximum)}"
    )
    return f"Filled in {filled} of {count(len(file.rows), 'row')} under {file.title!r}, {scale}."


def _remember_participants(file: GradeFile, roster: Roster, assignment: str) -> None:
    if file.lms is Origin.MOODLE:
        participants = roster.registers[assignment].participants
        for row in file.rows:
            if row.key.isdigit() and (row.name or row.key not in participants):
                participants[row.key] = MoodleRow(row.name, row.email)
        roster.save(assignment)


def _feedback_pages(
    results: AssignmentResults, roster: Roster, exceptions: dict[str, list[str]]
) -> dict[str, Path]:
    """Each page by its name in the zip, which decides whom the LMS shows it to."""
    senders = roster.registers[results.assignment].senders
    for_lms = any(sender.origin != Origin.PLAIN for sender in senders.values())
    pages = {}
    for student in results.students:
        if student.feedback is None or student.status is SubmissionStatus.NOT_GRADED:
            continue
        sender = senders.get(student.student)
        if not for_lms:
            pages[f"{student.student}/{FEEDBACK_PAGE}"] = student.feedback
        elif sender and sender.feedback_name:
            pages[sender.feedback_name] = student.feedback
        else:
            heading = "Not in the feedback zip, since the LMS has no file of theirs"
            exceptions[heading].append(student.student)
    return pages


def _zipped(files: dict[str, Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files.items():
            archive.write(path, name)
    return content.getvalue()


def _by_question(results: AssignmentResults, roster: Roster) -> Iterator[list[str | float | None]]:
    tasks = dict.fromkeys((t.notebook, t.name) for s in results.students for t in s.tasks)
    several = len({notebook for notebook, _ in tasks}) > 1
    titles = [task_label(notebook, name, several) for notebook, name in tasks]
    yield ["student_id", "name", "status", "late", "score", "max_score", "late_penalty", *titles]
    for student in results.students:
        sender = roster.sender(results.assignment, student.student)
        points = {(task.notebook, task.name): task.points for task in student.tasks}
        yield [
            student.student,
            roster.name(results.assignment, student.student),
            standing(student),
            "late" if sender and sender.late else "",
            final_score(student),
            student.max_score,
            student.late_penalty or None,
            *map(points.get, tasks),
        ]
