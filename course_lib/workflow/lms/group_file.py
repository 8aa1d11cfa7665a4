"""`course groups`: reading who is in which group, from an LMS's export or the instructor's list."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from course_lib.data.tables.cells import as_text
from course_lib.data.tables.source import Cell, Rows, TableError, read_bytes
from course_lib.data.tables.workbook import read_sheets
from course_lib.stats.display import count
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.groups import groups_of
from course_lib.workflow.course.roster import GroupMember, Roster, fold
from course_lib.workflow.lms.grade_file import PARTICIPANT
from course_lib.workflow.spreadsheets import ZIP_SIGNATURE, reading, split_csv
from course_lib.workflow.wording import some

_GROUP_WORDS = "(?:project)?(?:groups?|teams?|gruppen?|groupes?|grupos?|grupp[oi]|groep)"
# Headings, folded. Of several columns that give the group, the first kind here counts.
_GROUP = [re.compile(_GROUP_WORDS + ending) for ending in ("name", "", "(?:id|no|nr|number)")]
_NAME = re.compile(
    r"(?:student|full|first|last|given|family|sur|vor|nach|vollstandiger)?name|student"
)
_LOGIN = re.compile(
    r"(?:sis|student)?(?:user|login)?id|login|username|(?:id|student)number|e?mail(?:add?resse?)?"
)
_MEMBERS = re.compile(r"(?:group|team)?members?\d*|(?:student|partner)(?:s|\d+)")
_NO_GROUP = {"none", "na", "nogroup", "nogroups", "unassigned"}
_HEADER_SEARCH_ROWS = 20


def set_groups(course: CourseFolder, assignment: str, path: Path | None) -> list[str]:
    """Replace the assignment's groups by the file's, or by none, and say what follows."""
    course.require(assignment)
    members = read_group_file(path) if path else []
    with course.lock():
        roster = Roster(course)
        roster.registers[assignment].members = members
        roster.save(assignment)
    sizes = Counter(member.group for member in members).values()
    if not sizes:
        return [f"{assignment} has no groups: each submission counts for its sender alone."]
    notes = [
        f"{assignment}: {count(len(members), 'student')} in {count(len(sizes), 'group')}, "
        f"the largest of {max(sizes)}."
    ]
    if course.students(assignment):
        waiting = [group.name for group in groups_of(roster, assignment) if not group.submissions]
        if waiting:
            notes.append(
                f"No submission is linked yet to: {some(waiting)}. "
                "`course export --gradebook FILE` links any that only the LMS's file can."
            )
    return notes


def read_group_file(path: Path) -> list[GroupMember]:
    with reading(path):
        table, rows, start, column = _table(read_bytes(path))
        titles = list(map(fold, rows[start]))
        spellings: dict[str, str] = {}
        lines: dict[GroupMember, int] = {}
        for line, row in zip(table.lines[start + 1 :], rows[start + 1 :], strict=True):
            if any(row[len(titles) :]):
                raise TableError(f"Line {line} has more cells than there are headings.")
            group = row[column] if column < len(row) else ""
            if group.strip("-–") and fold(group) not in _NO_GROUP and row != rows[start]:
                group = spellings.setdefault(group.casefold(), group)
                people = list(_people(group, list(zip(titles, row, strict=False))))
                if not people:
                    raise TableError(f"Line {line} gives the group {group!r}, but no student.")
                lines |= dict.fromkeys(people, line)
        if not lines:
            raise TableError(f"Nobody has a group under the heading {rows[start][column]!r}.")
        _refuse_two_groups(lines)
        if len({member.group for member in lines}) == len(lines):
            raise TableError("No group has two members. Give the group on every member's row.")
    return list(lines)


def _table(content: bytes) -> tuple[Rows[Cell], list[list[str]], int, int]:
    """The one sheet that gives groups, its text, and where its header is."""
    sheets: list[Rows[Cell]]
    if content.startswith(ZIP_SIGNATURE):
        sheets = read_sheets(content)
    else:
        headings = f"(?i:{_GROUP_WORDS}(?:[ _]?name)?)"
        sheets = [split_csv(content, headings, 'Save it as "CSV UTF-8".')]
    found = []
    for sheet in sheets:
        rows = [[" ".join(as_text(cell).split()) for cell in row] for row in sheet.rows]
        if header := _header(rows):
            found.append((sheet, rows, *header))
    if len(found) > 1:
        raise TableError("Several sheets give groups. Save this assignment's as a file of its own.")
    if not found:
        raise TableError(
            "No row has a heading for the group (Group or Team) and one for the student (ID, "
            "Login, Email, Name or Members)."
        )
    return found[0]


def _header(rows: list[list[str]]) -> tuple[int, int] | None:
    """The header's position among the rows, and the group's among the columns."""
    for index, row in enumerate(rows[:_HEADER_SEARCH_ROWS]):
        titles = list(map(fold, row))
        kinds = (_NAME, _LOGIN, _MEMBERS, re.compile("identifier|canvasuserid"))
        if any(kind.fullmatch(title) for kind in kinds for title in titles):
            for kind in _GROUP:
                columns = [i for i, title in enumerate(titles) if kind.fullmatch(title)]
                if len(columns) > 1:
                    both = " and ".join(repr(row[i]) for i in columns)
                    raise TableError(f"The columns {both} each give a group. Keep one.")
                if columns:
                    return index, columns[0]
    return None


def _people(group: str, cells: list[tuple[str, str]]) -> Iterator[GroupMember]:
    """A row is one student, unless it lists the group's members."""
    cells = [(title, text) for title, text in cells if text]
    if listed := [text for title, text in cells if _MEMBERS.fullmatch(title)]:
        for who in (who for text in listed for who in _split(text)):
            yield GroupMember(group, who, () if " " in who else (who.casefold(),))
        return
    given = dict(cells)
    participant = PARTICIPANT.fullmatch(given.get("identifier", ""))
    name = " ".join(text for title, text in cells if _NAME.fullmatch(title))
    logins = [text.casefold() for title, text in cells if _LOGIN.fullmatch(title)]
    member = GroupMember(
        group,
        name,
        tuple(logins or [name.casefold()] * bool(name and " " not in name)),
        canvas_user=given.get("canvasuserid", "").removesuffix(".0"),
        participant=participant[2] if participant else "",
    )
    if member != GroupMember(group):
        yield member


def _split(text: str) -> list[str]:
    """
    >>> _split("s1@x.edu, s2@x.edu"), _split("Last, First; Other, One"), _split("Last, First")
    (['s1@x.edu', 's2@x.edu'], ['Last, First', 'Other, One'], ['Last, First'])
    """
    is_one_name = re.fullmatch(r"[^,@\d]+, [^,@\d ]+", text)
    parts = text.split(";" if ";" in text or is_one_name else ",")
    return [part.strip() for part in parts if part.strip()]


def _refuse_two_groups(lines: dict[GroupMember, int]) -> None:
    first: dict[object, GroupMember] = {}
    for member, line in lines.items():
        identity = (member.canvas_user, member.participant, member.logins)
        other = first.setdefault(identity if any(identity) else fold(member.name), member)
        if other.group != member.group:
            raise TableError(
                f"Lines {lines[other]} and {line} put {member} in two groups, {other.group!r} and "
                f"{member.group!r}. Keep this assignment's groups only, and give namesakes an ID."
            )
