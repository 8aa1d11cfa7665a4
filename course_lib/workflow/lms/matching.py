"""Pairing graded work with the rows of an LMS's grade file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from course_lib.workflow.course.groups import Group, group_finder, groups_of
from course_lib.workflow.course.roster import (
    GroupMember,
    Origin,
    Roster,
    Sender,
    fold,
    same_name,
    words,
)
from course_lib.workflow.gradebook.results import StudentResult
from course_lib.workflow.lms.grade_file import GradeFile, Row
from course_lib.workflow.wording import some


@dataclass
class RowMatches:
    work: dict[Row, str] = field(default_factory=dict)  # The student ID whose grade a row gets.
    unmatched: dict[str, str] = field(default_factory=dict)  # Why other work has no row.
    members: dict[str, str] = field(default_factory=dict)  # Why a group's member gets no grade.


def match(
    file: GradeFile, students: Sequence[StudentResult], roster: Roster, assignment: str
) -> RowMatches:
    """What the file shows of the groups' members is added to the roster, which is not saved."""
    record, rows = roster.registers[assignment], _Rows(file)
    record.members = _worksheet_groups(file, record.senders) or record.members
    group_called = group_finder(member.group for member in record.members)
    canvas_users = roster.canvas_users() if file.lms is Origin.CANVAS else {}
    matches, own = RowMatches(), {}
    for result in students:
        student = result.student
        sender = record.senders.get(student) or Sender(Origin.PLAIN, student)
        found: Row | str
        if sender.origin == Origin.MOODLE and group_called(sender.name):
            found = "no member of the group has a row"  # Its number is no participant's.
        else:
            found = rows.of_submission(result, sender, canvas_users.get(student, ""))
        if isinstance(found, Row):
            own[student] = found
        else:
            matches.unmatched[student] = found
    claims = Counter(own.values())
    for student, row in own.items():
        if claims[row] > 1:
            matches.unmatched[student] = f"another submission also matches {row}"
        else:
            matches.work[row] = student

    found_rows = [rows.of_member(member) for member in record.members]
    claims = Counter(row for found in found_rows for row in found)
    member_rows = {}
    for index, found_row in enumerate(found_rows):
        if len(found_row) == 1 and claims[row := found_row[0]] == 1:
            member = _with_row(record.members[index], row, file.lms, matches.work.get(row, ""))
            record.members[index], member_rows[member] = member, row
    for group in groups_of(roster, assignment):
        _share(group, member_rows, matches)
    return matches


def _share(group: Group, rows: dict[GroupMember, Row], matches: RowMatches) -> None:
    """Give the group's work to each member's row, but for one who has work of their own."""
    for member in group.members if group.submissions else ():
        work, row, label = group.work_of(member), rows.get(member), f"{member} of {group.name}"
        if row is None:
            matches.members[label] = "no row is theirs alone"
        elif len(work) > 1:
            matches.members[label] = f"the group sent {some(work)}; keep one in submitted/"
        elif matches.work.get(row, work[0]) in group.submissions:
            matches.work[row] = work[0]
            matches.unmatched.pop(work[0], None)
    for student in group.submissions.keys() - group.standing:
        matches.unmatched[student] = f"{group.name} sent newer work, {some(group.standing)}"


def _with_row(member: GroupMember, row: Row, lms: Origin, student: str) -> GroupMember:
    name, email = member.name or row.name, row.email or member.email
    member = replace(member, name=name, email=email, student=student or member.student)
    key = row.key if row.key.isdigit() else ""
    if lms is Origin.MOODLE:
        return replace(member, participant=key)
    return replace(member, canvas_user=key or member.canvas_user)


def _worksheet_groups(file: GradeFile, senders: dict[str, Sender]) -> list[GroupMember]:
    """In any language, Moodle's column of groups is the one with the names of the folders."""
    column = file.group_column
    names = [s.name for s in senders.values() if s.origin == Origin.MOODLE]
    width = min((len(row.details) for row in file.rows), default=0)
    if column is None and not _are_peoples(senders, file):
        for index in range(1, width):  # The first holds the name, or else the status.
            find = group_finder(row.details[index] for row in file.rows)
            if 2 * sum(bool(find(name)) for name in names) > len(names):
                column = index
    if column is None:
        return []
    return [
        GroupMember(row.details[column], row.name, participant=row.key)
        for row in file.rows
        if row.key.isdigit() and row.details[column]
    ]


def _are_peoples(senders: dict[str, Sender], file: GradeFile) -> bool:
    """Whether most folders bear the name that the worksheet has beside their number."""
    rows = {row.key: row for row in file.rows}
    agreeing = sum(s.key in rows and _bears(rows[s.key], s.name) for s in senders.values())
    return 2 * agreeing > len(senders)


def _bears(row: Row, name: str) -> bool:
    """Guards against another assignment's worksheet, and a group's id read as a student's."""
    return not name or any(same_name(name, text) for text in row.known_as)


class _Rows:
    """The rows, by whatever identifies them."""

    def __init__(self, file: GradeFile) -> None:
        self._lms = file.lms
        self._by: dict[tuple[str, object], list[Row]] = defaultdict(list)
        for row in file.rows:
            if row.key.isdigit():
                self._by["key", row.key].append(row)
            elif file.lms is Origin.CANVAS and row.logins:
                self._by["keyless", fold(row.name)].append(row)
            else:
                continue
            self._by["name", _in_any_order(row.name)].append(row)
            for login in row.logins:
                self._by["login", login].append(row)

    def of_submission(self, result: StudentResult, sender: Sender, canvas_user: str) -> Row | str:
        """The row, or why there is none."""
        from_moodle = sender.origin == self._lms == Origin.MOODLE
        key = sender.key if from_moodle else canvas_user
        rows = self._by["key", key] if key else self._by["login", result.student.casefold()]
        if not rows and canvas_user:
            rows = self._without_id(sender, result)
        if not rows and sender.origin == Origin.CANVAS_ANONYMOUS:
            return "anonymous: reveal the names in Canvas, download and grade again"
        if len(rows) != 1:
            return "several rows have their id" if rows else "no row has their id"
        if from_moodle and not _bears(rows[0], sender.name):
            return f"their id is on the row of {rows[0]}, which does not bear their name"
        return rows[0]

    def of_member(self, member: GroupMember) -> list[Row]:
        key = member.participant if self._lms is Origin.MOODLE else member.canvas_user
        if key and (rows := self._by["key", key]):
            return rows
        found = [set(rows) for login in member.logins if (rows := self._by["login", login])]
        if found:
            return list(set.intersection(*found))
        # An id that is on no row is that of someone who has left, whatever their name.
        has_only_a_name = not key and set(member.logins) <= {member.name.casefold()}
        return (
            self._by["name", _in_any_order(member.name)] if has_only_a_name and member.name else []
        )

    def _without_id(self, sender: Sender, result: StudentResult) -> list[Row]:
        """Canvas's download gives no login, so a row that has nothing else needs the name."""
        name = fold(sender.name)
        logins = (result.student.casefold(), (result.variant or "").casefold())
        rows = [row for login in logins for row in self._by["login", login] if not row.key]
        if agreeing := [row for row in rows if name and name in fold(row.name)]:
            return agreeing[:1]
        return self._by["keyless", name] if name else []


def _in_any_order(name: str) -> tuple[str, ...]:
    return tuple(sorted(words(name)))
