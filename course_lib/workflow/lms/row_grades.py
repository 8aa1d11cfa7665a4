"""The grade for each row of an LMS's file, and everyone of whom the instructor should hear."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from course_lib.data.tables.numbers import parse_number
from course_lib.workflow.course.roster import MoodleRow, Origin, Roster, fold
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult
from course_lib.workflow.lms import moodle_status
from course_lib.workflow.lms.grade_file import GradeFile, Row
from course_lib.workflow.lms.matching import RowMatches, match
from course_lib.workflow.wording import number_text, some

_NOT_TO_GRADE = {"ex": "Excused in the LMS", "n/a": "Shown as N/A in the LMS"}


@dataclass
class Filling:
    grades: dict[Row, float] = field(default_factory=dict)
    exceptions: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    file: GradeFile, results: AssignmentResults, roster: Roster, own_penalty: bool = False
) -> Filling:
    """What the file tells of the students is added to the roster, which is not saved."""
    matches = _match(file, results, roster)
    senders = roster.registers[results.assignment].senders
    students = {student.student: student for student in results.students}
    rows_each = Counter(matches.work.values())
    filling = Filling()
    for row, who in matches.work.items():
        label = who if rows_each[who] == 1 else f"{who} for {row}"
        student, sender = students[who], senders.get(who)
        late_in_canvas = file.lms is Origin.CANVAS and sender and sender.late
        if late_in_canvas and student.late_penalty and not own_penalty:
            heading = (
                "Late in Canvas, which takes off its own penalty, so ours is left out "
                "(if the course has no late policy there, add --own-late-penalty)"
            )
            filling.exceptions[heading].append(f"{label} ({number_text(student.late_penalty)})")
            student = replace(student, late_penalty=0.0)
        _fill_row(filling, file, row, student, label)

    listings = {
        "Submitted, but matched to no row": matches.unmatched,
        "In a group that submitted, but not filled in": matches.members,
    }
    for heading, reasons in listings.items():
        if reasons:
            filling.exceptions[heading] = [f"{who} ({why})" for who, why in reasons.items()]
    if others := [str(row) for row in file.rows if row not in matches.work]:
        heading = "In the grade file, but matched to no submission"
        if _seem_to_be_groups(matches, roster, results.assignment):
            heading += f" (for group work, run `course groups {results.assignment} FILE`)"
        filling.exceptions[heading] = others
    if file.lms is Origin.MOODLE:
        _remember_worksheet(file, matches, roster, results.assignment)
    return filling


def _match(file: GradeFile, results: AssignmentResults, roster: Roster) -> RowMatches:
    matches = match(file, results.students, roster, results.assignment)
    if not matches.work:
        reasons = some((f"{who} ({why})" for who, why in matches.unmatched.items()), most=3)
        raise CourseError(
            f"No row of the grade file matches a submission: {reasons}. Is it the file of "
            f"{results.assignment}, from the LMS that the submissions came from? For group work, "
            f"first run `course groups {results.assignment} FILE`."
        )
    return matches


def _fill_row(
    filling: Filling, file: GradeFile, row: Row, student: StudentResult, who: str
) -> None:
    exceptions = filling.exceptions
    if reason := _NOT_TO_GRADE.get(row.grade.casefold()):
        exceptions[f"{reason}, so left as it was"].append(who)
    elif student.awaits_marking:
        return  # Often the whole class, so the export speaks of them together.
    elif student.score is None:
        exceptions["No score, so not filled in"].append(f"{who} ({student.status})")
    else:
        grade = _scaled(student.score, student.max_score, file.maximum)
        if file.lms is Origin.MOODLE and file.maximum and grade > file.maximum:
            grade = file.maximum
            exceptions["Cut to the maximum, above which Moodle skips a grade"].append(who)
        filling.grades[row] = grade
        if row.is_locked:
            heading = "Filled in, but Moodle skips the row until you unlock it in its gradebook"
            exceptions[heading].append(who)
        if student.attention:
            exceptions["Filled in, but flagged in the class report"].append(who)
        before = parse_number(row.grade)
        if row.grade and not (before and grade in before.readings.values()):
            change = f"{who} ({row.grade} to {number_text(grade)})"
            exceptions["Had another grade in the LMS, now replaced"].append(change)


def _scaled(score: float, max_score: float, maximum: float | None) -> float:
    if maximum is not None and max_score <= 0:
        raise CourseError("The assignment carries no points, so there is nothing to scale.")
    return round(score if maximum is None else score / max_score * maximum, 2)


def _seem_to_be_groups(matches: RowMatches, roster: Roster, assignment: str) -> bool:
    """Canvas puts a group's name, with one member's id, on the group's files."""
    record = roster.registers[assignment]
    senders = [(row, record.senders.get(who)) for row, who in matches.work.items()]
    unlike = sum(
        fold(sender.name) not in fold(row.name)
        for row, sender in senders
        if sender and sender.origin == Origin.CANVAS and row.name
    )
    return not record.members and 2 * unlike > len(senders)


def _remember_worksheet(
    file: GradeFile, matches: RowMatches, roster: Roster, assignment: str
) -> None:
    record = roster.registers[assignment]
    for row in file.rows:
        if row.key.isdigit() and (row.name or row.key not in record.participants):
            record.participants[row.key] = MoodleRow(row.name, row.email)
    # A member who sent nothing has that status, and one with an extension is not late.
    rows = {
        who: row
        for row, who in matches.work.items()
        if (sender := record.senders.get(who)) and sender.origin == Origin.MOODLE
        if row.key == sender.key or not roster.participant(assignment, who)
    }
    drafts = moodle_status.unsubmitted(row.status for row in rows.values())
    for who, row in rows.items():
        record.senders[who] = replace(
            record.senders[who],
            late=bool(moodle_status.lateness(row.status)),
            status=row.status,
            is_draft=row.status in drafts,
        )
