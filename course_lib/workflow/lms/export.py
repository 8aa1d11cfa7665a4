"""`course export`: the LMS's grade file filled in, the feedback zip, and points by question."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course_lib.stats.display import count
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.groups import credited
from course_lib.workflow.course.roster import Origin, Roster
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult
from course_lib.workflow.lms.feedback_zip import feedback_zip
from course_lib.workflow.lms.grade_file import GradeFile, Wanted, read_grade_file
from course_lib.workflow.lms.row_grades import fill
from course_lib.workflow.reports.class_report import write_report
from course_lib.workflow.reports.feedback import rewrite_feedback
from course_lib.workflow.spreadsheets import write_csv
from course_lib.workflow.wording import number_text, some, task_label

_UPLOAD_STEPS = {
    Origin.CANVAS: "In Canvas, import the grades under Grades, then give the zip to the "
    "assignment's Re-Upload Submissions.",
    Origin.MOODLE: 'In Moodle, upload the grades first, and tick "Allow updating records that '
    'have been modified more recently in Moodle than in the spreadsheet", or it may skip rows. '
    "Then upload the feedback zip.",
}


@dataclass(frozen=True)
class Export:
    summary: str
    exceptions: dict[str, list[str]]  # Everyone to whom each heading applies.
    files: dict[str, Path]
    advice: str  # What to do about unmarked work, if there is any.
    upload_steps: str = ""


def export(
    course: CourseFolder,
    assignment: str,
    out: Path | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    out_of: float | None = None,
    own_penalty: bool = False,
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
        return write_export(course, rewrite_feedback(course, assignment), out, file, own_penalty)


def write_export(
    course: CourseFolder,
    results: AssignmentResults,
    out: Path,
    file: GradeFile | None,
    own_penalty: bool = False,
) -> Export:
    if not results.students:
        raise CourseError(f"Nothing is graded yet. Run `course grade {results.assignment}` first.")
    roster = Roster(course)
    held = [f"{s.student}: {' '.join(s.held_back)}" for s in results.students if s.held_back]
    exceptions = {"No grade yet": held}
    files = {}
    if file is None:
        summary = (
            f"Exported {count(len(results.students), 'student')}. To have your LMS's grade file "
            "filled in, add --gradebook FILE."
        )
    else:
        filling = fill(file, results, roster, own_penalty)
        exceptions |= filling.exceptions
        files["Grades to upload"] = out
        write_atomically(out, file.filled(filling.grades))
        roster.save(results.assignment)
        summary = _summary(file, results, len(filling.grades))

    files["Feedback to upload"] = feedback = _beside(out, "feedback.zip")
    files["Points by question"] = questions = _beside(out, "questions.csv") if file else out
    pages, left_out = feedback_zip(results, roster)
    write_atomically(feedback, pages)
    exceptions["Not in the feedback zip, since the LMS has no file of theirs"] = left_out
    exceptions |= _as_the_lms_has_them(results, roster)
    write_csv(questions, _by_question(results, roster))
    files["Class report"] = write_report(course, results)
    exceptions = {heading: names for heading, names in exceptions.items() if names}
    steps = _UPLOAD_STEPS[file.lms] if file else ""
    return Export(summary, exceptions, files, _advice(results), steps)


def _as_the_lms_has_them(results: AssignmentResults, roster: Roster) -> dict[str, list[str]]:
    senders = roster.registers[results.assignment].senders
    sent = [(s.student, senders[s.student]) for s in results.students if s.student in senders]
    return {
        "Late": [f"{who}. {sender.lateness}" for who, sender in sent if sender.late],
        "Graded, though Moodle does not show the work as submitted": [
            f"{who} ({sender.status})" for who, sender in sent if sender.is_draft
        ],
    }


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


def _summary(file: GradeFile, results: AssignmentResults, filled: int) -> str:
    points = number_text(results.max_score)
    scale = (
        f"with points out of {points}, since the file gives no maximum (--out-of sets one)"
        if file.maximum is None
        else f"scaling {points} points to {number_text(file.maximum)}"
    )
    return f"Filled in {filled} of {count(len(file.rows), 'row')} under {file.title!r}, {scale}."


def _by_question(results: AssignmentResults, roster: Roster) -> Iterator[list[str | float | None]]:
    tasks = dict.fromkeys((t.notebook, t.name) for s in results.students for t in s.tasks)
    several = len({notebook for notebook, _ in tasks}) > 1
    titles = [task_label(notebook, name, several) for notebook, name in tasks]
    header = ["student_id", "name", "status", "late", "score", "max_score", "late_penalty", *titles]
    name, graded = results.assignment, {each.student: each for each in results.students}
    credits = list(credited(roster, name))
    in_groups = any(credit.member for credit in credits)
    yield [*header, *(["group", "submission"] if in_groups else [])]
    for credit in credits:
        member, work = credit.member, graded[credit.work[0]]
        sender = roster.sender(name, work.student)
        points = {(task.notebook, task.name): task.points for task in work.tasks}
        cells: list[str | float | None] = [
            standing(work),
            "late" if sender and sender.late else "",
            final_score(work),
            work.max_score,
            work.late_penalty or None,
            *map(points.get, tasks),
        ]
        if len(credit.work) > 1:
            cells = ["several submissions", *[None] * (len(cells) - 1)]
        if in_groups:
            cells += [member.group if member else "", " ".join(credit.work)]
        who = credit.student or next(iter(member.logins if member else ()), "")
        yield [who, (member and member.name) or roster.name(name, credit.student), *cells]
