"""Group work: which submission stands for each member of each group."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from course_lib.workflow.course.roster import GroupMember, Origin, Roster, Sender, fold, same_name


@dataclass
class Group:
    name: str
    members: list[GroupMember] = field(default_factory=list)
    # By student ID: all the group's work, and the part that came under the group's own name.
    submissions: dict[str, Sender] = field(default_factory=dict)
    named: list[str] = field(default_factory=list)
    own: dict[GroupMember, str] = field(default_factory=dict)

    @property
    def standing(self) -> list[str]:
        """Canvas files a group's work under any one member, so a later download can add another."""
        numbers = {who: self.submissions[who].attachment for who in self.named}
        newest = max((int(number) for number in numbers.values() if number), default=0)
        return [who for who in self.submissions if int(numbers.get(who) or newest) == newest]

    def work_of(self, member: GroupMember) -> list[str]:
        """The submission that counts for a member. Several mean that nobody can tell which."""
        standing = self.standing
        if self.own.get(member) in standing:
            return [self.own[member]]
        digests = {self.submissions[who].digest or who for who in standing}
        return standing[:1] if len(digests) == 1 else standing


@dataclass(frozen=True)
class Credit:
    student: str  # Empty for a member who has never sent anything under an ID of their own.
    work: list[str]  # As `Group.work_of` gives it.
    member: GroupMember | None = None


def groups_of(roster: Roster, assignment: str) -> list[Group]:
    groups: dict[str, Group] = {}
    by_identifier = defaultdict(set)
    for member in roster.registers[assignment].members:
        groups.setdefault(member.group, Group(member.group)).members.append(member)
        for identifier in _identifiers(member):
            by_identifier[identifier].add(member)
    if not groups:
        return []
    group_called, canvas_users = group_finder(groups), roster.canvas_users()
    for student in roster.course.students(assignment):
        sender = roster.sender(assignment, student) or Sender(Origin.PLAIN, student)
        name = group_called(student if sender.origin == Origin.PLAIN else sender.name)
        keys = [("student", student), ("canvas", canvas_users.get(student, ""))]
        if sender.origin == Origin.PLAIN:
            keys.append(("login", student.casefold()))
        found = {member for key in keys for member in by_identifier[key]}
        if name is not None:
            groups[name].named.append(student)
        elif len(found) == 1:
            name = next(iter(found)).group
        else:
            continue
        groups[name].submissions[student] = sender
        groups[name].own |= dict.fromkeys(found, student)
    return list(groups.values())


def credited(roster: Roster, assignment: str) -> Iterator[Credit]:
    """Everyone for whom work was sent, by themselves or by their group."""
    groups = [group for group in groups_of(roster, assignment) if group.submissions]
    shared = {who for group in groups for who in group.submissions}
    for student in roster.course.students(assignment):
        if student not in shared:
            yield Credit(student, [student])
    by_user = {user: student for student, user in roster.canvas_users().items()}
    by_login = {who.casefold(): who for n in roster.registers for who in roster.course.students(n)}
    for group in groups:
        for member in group.members:
            known = [group.own.get(member), by_user.get(member.canvas_user)]
            student = next(filter(None, [*known, *map(by_login.get, member.logins)]), "")
            yield Credit(student, group.work_of(member), member)


def teams(roster: Roster, assignment: str) -> dict[str, str]:
    """Each submission's group, by student ID. A name will do here, since it moves no grade."""
    by_name = defaultdict(set)
    for member in roster.registers[assignment].members:
        by_name[fold(member.name)].add(member.group)
    found = {
        student: next(iter(groups))
        for student, sender in roster.registers[assignment].senders.items()
        if sender.name and len(groups := by_name[fold(sender.name)]) == 1
    }
    groups_now = groups_of(roster, assignment)
    return found | {who: group.name for group in groups_now for who in group.submissions}


def absent(roster: Roster, assignment: str) -> list[str]:
    """Those who surely sent nothing, and for whom no group did."""
    groups = groups_of(roster, assignment)
    if not groups:
        return roster.absent(assignment)
    covered = [member for group in groups if group.submissions for member in group.members]
    by_login = {login for member in covered for login in member.logins}
    by_user, users = {member.canvas_user for member in covered}, roster.canvas_users()
    rows = roster.absent(assignment, but_for={member.participant for member in covered})
    names = [member.name for member in covered if not member.logins and not member.canvas_user]
    return [
        who
        for who in rows
        if who.casefold() not in by_login
        and users.get(who) not in by_user
        and not any(same_name(who, name) for name in names if name)
    ]


def group_finder(names: Iterable[str]) -> Callable[[str], str | None]:
    """Finds the one group that a file's name can mean, though the LMS has dropped its signs.

    >>> find = group_finder(["R&D 1", "A+", "A-"])
    >>> find("rd1"), find("A-"), find("A"), find("")
    ('R&D 1', 'A-', None, None)
    """
    exact, folded = set(names), defaultdict(list)
    for name in exact:
        folded[fold(name)].append(name)

    def find(text: str) -> str | None:
        if text in exact:
            return text
        found = folded.get(fold(text.replace("amp;", "")), []) if fold(text) else []
        return found[0] if len(found) == 1 else None

    return find


def _identifiers(member: GroupMember) -> list[tuple[str, str]]:
    logins = [("login", login) for login in member.logins]
    every = [("student", member.student), ("canvas", member.canvas_user), *logins]
    return [(kind, value) for kind, value in every if value]
