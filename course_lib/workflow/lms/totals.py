"""`course totals`: each student's points over the term."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.stats.display import count
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.groups import credited
from course_lib.workflow.course.roster import GroupMember, Origin, Roster, fold
from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.current import read_term
from course_lib.workflow.gradebook.results import AssignmentResults, StudentResult
from course_lib.workflow.lms.export import final_score, standing
from course_lib.workflow.spreadsheets import write_csv


@dataclass
class _Person:
    name: str = ""
    email: str = ""
    is_identified: bool = False  # By something that holds in every assignment.
    work: dict[str, list[StudentResult]] = field(default_factory=dict)
    student_ids: list[str] = field(default_factory=list)

    def score(self, assignment: str) -> float | None:
        sent = self.work.get(assignment, [])
        return final_score(sent[0]) if len(sent) == 1 else None


def write_totals(course: CourseFolder, out: Path) -> str:
    """Total the assignments that have submissions, and return a summary."""
    course.check_output(out)
    return write_totals_of(course, read_term(course), out)


def write_totals_of(course: CourseFolder, term: list[AssignmentResults], out: Path) -> str:
    if not term:
        raise CourseError("Nothing is graded yet. Run `course grade` first.")
    names = [results.assignment for results in term]
    most = sum(results.max_score for results in term)
    people = _people(term, Roster(course))
    strangers = _Strangers(people)
    rows: list[list[str | float | None]] = []
    unfinished = 0
    for person in people:
        scores = [person.score(name) for name in names]
        pending = [f"{name}: {why}" for name in names if (why := _pending(person, name, strangers))]
        total = None if pending else sum(filter(None, scores))
        missing = [name for name in names if name not in person.work]
        unfinished += bool(pending)
        who = [" ".join(person.student_ids), person.name, person.email]
        rows.append([*who, *scores, total, most, " ".join(missing), "; ".join(pending)])
    header = ["student_id", "name", "email", *names, "total", "max_total", "missing", "pending"]
    write_csv(out, [header, *rows])
    summary = f"Wrote {count(len(rows), 'row')} over {count(len(term), 'assignment')} to {out}."
    if unfinished:
        summary += f" No total yet in {count(unfinished, 'row')}: the column `pending` says why."
    return summary


def _people(term: list[AssignmentResults], roster: Roster) -> list[_Person]:
    canvas_users = roster.canvas_users()
    graded = {(results.assignment, s.student): s for results in term for s in results.students}
    credits = [(r.assignment, credit) for r in term for credit in credited(roster, r.assignment)]
    identities = defaultdict(set)
    for assignment, credit in credits:
        if identity := _identity(roster, assignment, credit.student):
            identities[credit.student].add(identity)

    people: dict[tuple[str, str], _Person] = defaultdict(_Person)
    for assignment, credit in credits:
        who, member = credit.student, credit.member
        identity = _identity(roster, assignment, who)
        if identity is None and len(identities[who]) == 1:
            [identity] = identities[who]
        if identity is None and who in canvas_users:
            identity = ("canvas", canvas_users[who])
        if identity is None and member:
            identity = _member_identity(roster, assignment, member)
        person = people[identity or ("student", who or f"{member} in {assignment}")]
        person.work.setdefault(assignment, []).extend(graded[assignment, s] for s in credit.work)
        if who and who not in person.student_ids:
            person.student_ids.append(who)
        person.name = (member and member.name) or roster.name(assignment, who) or person.name
        person.email = identity[1] if identity and identity[0] == "email" else ""
        sender = roster.sender(assignment, who)
        is_plain = bool(who) and (sender is None or sender.origin == Origin.PLAIN)
        person.is_identified |= bool(identity) or is_plain
    for identity, person in people.items():
        person.student_ids = person.student_ids or [identity[1]]
    return sorted(people.values(), key=lambda person: person.student_ids)


def _member_identity(roster: Roster, name: str, member: GroupMember) -> tuple[str, str] | None:
    """For a member who has never sent anything under an ID of their own."""
    origins = {sender.origin for sender in roster.registers[name].senders.values()}
    addresses = [member.email, *(login for login in member.logins if "@" in login)]
    if Origin.MOODLE in origins:
        if any(addresses):
            return ("email", next(filter(None, addresses)))
        return ("name", fold(member.name)) if roster.is_unique(member.name) else None
    if Origin.CANVAS in origins:
        return ("canvas", member.canvas_user) if member.canvas_user else None
    return ("student", member.logins[0]) if member.logins else None


def _identity(roster: Roster, assignment: str, student: str) -> tuple[str, str] | None:
    """What Moodle's worksheet shows of a student that nobody else shares."""
    participant = roster.participant(assignment, student)
    if participant and participant.email:
        return ("email", participant.email)
    if participant and roster.is_unique(participant.name):
        return ("name", fold(participant.name))
    return None


class _Strangers:
    """Finds gaps in one row that may be work standing in another, for want of an identifier."""

    def __init__(self, people: list[_Person]) -> None:
        self._names: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for person in people:
            for assignment in person.work:
                self._names[assignment, person.is_identified].add(fold(person.name))

    def could_be(self, person: _Person, assignment: str) -> bool:
        groups = [False] if person.is_identified else [False, True]
        names, own = [self._names[assignment, group] for group in groups], fold(person.name)
        return any(group and (not own or own in group or "" in group) for group in names)


def _pending(person: _Person, assignment: str, strangers: _Strangers) -> str | None:
    """Why this assignment keeps the person from having a total, if it does."""
    sent = person.work.get(assignment, [])
    if len(sent) > 1:
        return "several submissions"
    if sent:
        return standing(sent[0]) if final_score(sent[0]) is None else None
    if strangers.could_be(person, assignment):
        return "may be in another row; export each assignment with names and email addresses"
    return None
