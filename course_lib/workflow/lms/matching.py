"""Pairing graded students with the rows of an LMS's grade file, on identifiers only."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course_lib.workflow.course.roster import Origin, Roster, fold, words
from course_lib.workflow.lms.grade_file import GradeFile, Row


@dataclass(frozen=True)
class RowMatches:
    rows: dict[str, Row]  # By student ID.
    unmatched: dict[str, str]  # Why each other student has no row.


def match(file: GradeFile, students: list[str], roster: Roster, assignment: str) -> RowMatches:
    by_key, by_login = defaultdict(list), defaultdict(list)
    for row in file.rows:
        if row.key.isdigit():
            by_key[row.key].append(row)
            for login in row.logins:
                by_login[login].append(row)
    canvas_users = roster.canvas_users() if file.lms is Origin.CANVAS else {}

    found, unmatched = {}, {}
    for student in students:
        sender = roster.sender(assignment, student)
        from_moodle = sender if sender and sender.origin == file.lms == Origin.MOODLE else None
        key = from_moodle.key if from_moodle else canvas_users.get(student)
        rows = by_key[key] if key else by_login[student.casefold()]
        if not rows and sender and sender.origin == Origin.CANVAS_ANONYMOUS:
            unmatched[student] = "anonymous: reveal the names in Canvas, download and grade again"
        elif not rows:
            unmatched[student] = "no row has their id"
        elif len(rows) > 1:
            unmatched[student] = "several rows have their id"
        elif from_moodle and not _could_be_one_name(from_moodle.name, rows[0].name):
            unmatched[student] = f"their id is on the row of {rows[0]}"
        else:
            found[student] = rows[0]

    claims = Counter(found.values())
    shared = {student: row for student, row in found.items() if claims[row] > 1}
    unmatched |= {who: f"another submission also matches {row}" for who, row in shared.items()}
    return RowMatches({who: row for who, row in found.items() if who not in shared}, unmatched)


def _could_be_one_name(in_download: str, in_row: str) -> bool:
    """Guards against another assignment's worksheet, and a group's id read as a student's."""
    first, second = fold(in_download), fold(in_row)
    return first in second or second in first or sorted(words(in_download)) == sorted(words(in_row))
