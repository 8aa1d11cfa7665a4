"""Who is who: what the LMS calls each student, kept in `records/NAME/lms.json`.

Canvas numbers a student once for the whole course. Moodle numbers them afresh in each assignment,
and its download gives only a name besides, so a name needs a second witness to join two
submissions: a grading worksheet in which nobody shares it, or the same ID typed in both notebooks.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import count
from pathlib import Path

from course_lib.workflow import versioned_json
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import safe_name

_FILE = "lms.json"
_VERSION = 2


class Origin(StrEnum):
    CANVAS = "canvas"
    CANVAS_ANONYMOUS = "canvas-anonymous"
    MOODLE = "moodle"
    PLAIN = "plain"


_LASTING = (Origin.CANVAS, Origin.PLAIN)  # Their keys hold from one assignment to the next.
_OTHER_VIEW: dict[str, str] = {
    Origin.CANVAS: Origin.CANVAS_ANONYMOUS,
    Origin.CANVAS_ANONYMOUS: Origin.CANVAS,
}


@dataclass(frozen=True)
class Sender:
    """One student, as one download describes them."""

    origin: str
    key: str  # The user id, anonymous id or participant id; in a plain folder, the name.
    name: str = ""  # Empty where the LMS hides it.
    late: bool = False
    attachment: str = ""  # Canvas's id of a submitted file.
    feedback_name: str = ""  # The path that the LMS expects in a feedback zip.
    typed_id: str = ""  # The notebook's STUDENT_ID, where a name is all that the LMS gives.
    digest: str = ""  # Of the files last filed.
    dated: str = ""  # The latest date on those files, in the zip or on the disk.
    seen: Sequence[str] = ()  # The digests of all their versions that have been filed.
    replaced: str = ""  # Where the last version that was not marked late is kept, if replaced.
    status: str = ""  # In the words of Moodle's worksheet.
    is_draft: bool = False

    @property
    def lateness(self) -> str:
        """What the LMS says of late work, and what that work replaced."""
        if not self.late:
            return ""
        said = f"Moodle: {self.status}" if self.origin == Origin.MOODLE else "Canvas marks it late"
        sent = "perhaps sent" if self.origin == Origin.MOODLE else "sent"
        if self.replaced:
            return f"{said}. It replaced work {sent} on time, which is kept in {self.replaced}."
        return f"{said}."


@dataclass(frozen=True)
class GroupMember:
    """One student in a group, as a group file gives them and a grade file fills them out."""

    group: str
    name: str = ""
    logins: tuple[str, ...] = ()  # In lower case: IDs, logins and email addresses.
    canvas_user: str = ""
    participant: str = ""  # Moodle's id in this assignment.
    email: str = ""  # From Moodle's worksheet.
    student: str = ""  # The ID under which their own submission is filed.

    def __str__(self) -> str:
        label = self.name or next(iter(self.logins), self.canvas_user)
        return label or f"Participant {self.participant}"


@dataclass(frozen=True)
class MoodleRow:
    """One row of Moodle's grading worksheet, which lists those who sent nothing too."""

    name: str
    email: str


@dataclass
class LmsRecord:
    """One assignment's senders by student ID, and its worksheet's rows by participant id."""

    senders: dict[str, Sender] = field(default_factory=dict)
    participants: dict[str, MoodleRow] = field(default_factory=dict)
    members: list[GroupMember] = field(default_factory=list)  # Of the groups, in group work.


class Roster:
    """Every assignment's register."""

    def __init__(self, course: CourseFolder) -> None:
        self.course = course
        self.registers = defaultdict(
            LmsRecord, {name: _load(self._path(name)) for name in course.assignments()}
        )

    def save(self, assignment: str) -> None:
        versioned_json.save(self._path(assignment), _VERSION, asdict(self.registers[assignment]))

    def enrol(self, assignment: str, senders: list[Sender]) -> list[str]:
        """Give each sender a student ID: their own from before, or one that nobody has."""
        here = self.registers[assignment].senders
        known = self._known(assignment)
        namesakes = Counter(fold(sender.name) for sender in senders)
        taken = {student.casefold() for student, _ in self._everyone()}
        students: dict[str, Sender] = {}
        for sender in senders:
            student = next((known[key] for key in _keys(sender) if key in known), None)
            if student is None and sender.origin == Origin.MOODLE:
                student = self._namesake(sender, is_alone=namesakes[fold(sender.name)] == 1)
                student = None if student in here else student
            if student is None or student in students:
                student = _unused(_proposed_id(sender, assignment), taken)
            taken.add(student.casefold())
            students[student] = sender
        return list(students)

    def sender(self, assignment: str, student: str) -> Sender | None:
        return self.registers[assignment].senders.get(student)

    def participant(self, assignment: str, student: str) -> MoodleRow | None:
        sender = self.sender(assignment, student)
        if sender is None or sender.origin != Origin.MOODLE:
            return None
        row = self.registers[assignment].participants.get(sender.key)
        # A group's folder bears the group's id, which can equal a stranger's.
        is_another = row and sender.name and row.name and not same_name(sender.name, row.name)
        return None if is_another else row

    def name(self, assignment: str, student: str) -> str:
        described = (self.participant(assignment, student), self.sender(assignment, student))
        return next((who.name for who in described if who and who.name), "")

    def canvas_users(self) -> dict[str, str]:
        """Each student ID's Canvas user id."""
        return {student: s.key for student, s in self._everyone() if s.origin == Origin.CANVAS}

    def is_unique(self, name: str) -> bool:
        """Whether Moodle's worksheets show this name, and on one person only."""
        return self._bearers[fold(name)] == 1

    def absent(self, assignment: str, but_for: Collection[str] = ()) -> list[str]:
        """Those who surely sent nothing: on its worksheet, or known from another assignment."""
        register = self.registers[assignment]
        if register.participants:
            own = (
                s.key for who, s in register.senders.items() if self.participant(assignment, who)
            )
            sent = {*own, *but_for}
            rows = register.participants.items()
            return sorted(p.name or f"Participant {key}" for key, p in rows if key not in sent)
        if any(sender.origin not in _LASTING for sender in register.senders.values()):
            return []
        everyone = {who for name in self.registers for who in self.course.students(name)}
        passing = {who for who, sender in self._everyone() if sender.origin not in _LASTING}
        return sorted(everyone - passing - set(self.course.students(assignment)))

    def _path(self, assignment: str) -> Path:
        return self.course.records(assignment) / _FILE

    def _everyone(self) -> Iterable[tuple[str, Sender]]:
        return (pair for register in self.registers.values() for pair in register.senders.items())

    def _known(self, assignment: str) -> dict[tuple[str, str], str]:
        """The student ID behind each key that holds in this assignment."""
        known = {(s.origin, s.key): who for who, s in self._everyone() if s.origin in _LASTING}
        for student, sender in self.registers[assignment].senders.items():
            known[sender.origin, sender.key] = student
            if sender.attachment:
                # The file's id is the same before and after Canvas reveals the names.
                known[f"{_OTHER_VIEW[sender.origin]} file", sender.attachment] = student
        # A plain folder may name a student by the ID that an LMS's download gave them.
        return {(Origin.PLAIN, student): student for student, _ in self._everyone()} | known

    def _namesake(self, sender: Sender, is_alone: bool) -> str | None:
        """The one student in earlier Moodle downloads who must be this sender."""
        earlier = self._by_name[fold(sender.name)] if sender.name else []
        same_id = {who for who, s in earlier if s.typed_id and s.typed_id == sender.typed_id}
        if len(same_id) == 1:
            return same_id.pop()
        students = {student for student, _ in earlier}
        is_certain = is_alone and len(students) == 1 and self.is_unique(sender.name)
        return students.pop() if is_certain else None

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, Sender]]]:
        by_name = defaultdict(list)
        for student, sender in self._everyone():
            if sender.origin == Origin.MOODLE:
                by_name[fold(sender.name)].append((student, sender))
        return by_name

    @cached_property
    def _bearers(self) -> Counter[str]:
        """How many people the worksheets show with each name."""
        worksheets = [register.participants.values() for register in self.registers.values()]
        people = {(fold(p.name), p.email) for rows in worksheets for p in rows if p.email}
        bearers = Counter(name for name, _ in people)
        for rows in worksheets:
            bearers |= Counter(fold(participant.name) for participant in rows)
        del bearers[""]
        return bearers


def words(text: str) -> list[str]:
    """A name's or title's words, without case, accents or punctuation.

    >>> words("Zoë O'Neil_2")
    ['zoe', 'o', 'neil', '2']
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))


def fold(text: str) -> str:
    return "".join(words(text))


def same_name(in_download: str, in_row: str) -> bool:
    """Moodle drops a name's signs in a download, and may put a group or a login before it.

    >>> same_name("Team 1-Zoe ONeil", "Zoë O'Neil"), same_name("Team 1", "Team 12")
    (True, False)
    """
    ours, theirs = (words(re.sub("['’]", "", name)) for name in (in_download, in_row))
    return bool(theirs) and (fold(in_download) == fold(in_row) or set(theirs) <= set(ours))


def _keys(sender: Sender) -> list[tuple[str, str]]:
    file = [(f"{sender.origin} file", sender.attachment)] if sender.attachment else []
    return [*file, (sender.origin, sender.key)]


def _proposed_id(sender: Sender, assignment: str) -> str:
    if sender.origin == Origin.PLAIN:
        return safe_name(sender.key.lstrip("."))
    name = "-".join(words(sender.name))[:40] or f"anonymous-{'-'.join(words(assignment)[:1])}"
    return f"{name}_{sender.key}"


def _unused(student: str, taken: set[str]) -> str:
    """Letter case does not set two IDs apart, since they are folders on any system."""
    choices = (f"{student}~{n}" if n > 1 else student for n in count(1))
    return next(choice for choice in choices if choice.casefold() not in taken)


def _load(path: Path) -> LmsRecord:
    content = versioned_json.load(path, _VERSION)
    try:
        return LmsRecord(
            {student: Sender(**s) for student, s in content.get("senders", {}).items()},
            {key: MoodleRow(**p) for key, p in content.get("participants", {}).items()},
            [GroupMember(**m | {"logins": tuple(m["logins"])}) for m in content.get("members", [])],
        )
    except (TypeError, AttributeError, KeyError):
        raise CourseError(f"{path} is damaged. Restore it from your backup.") from None
