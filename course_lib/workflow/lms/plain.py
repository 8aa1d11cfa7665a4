"""Whose file is whose in a folder that no LMS named: a notebook, zip or folder a student."""

import re
from collections import Counter, defaultdict

from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.roster import Origin, Sender
from course_lib.workflow.errors import CourseError
from course_lib.workflow.lms.archive import Member
from course_lib.workflow.lms.names import Claim, Sorting
from course_lib.workflow.wording import some


class PlainFolder:
    """Reads a folder's layout in the light of the assignment's own file names."""

    def __init__(self, course: CourseFolder, assignment: str) -> None:
        self._assignment = assignment
        self._other_assignments = set(course.assignments()) - {assignment}
        self._students = {who for name in course.assignments() for who in course.students(name)}
        self._stems = {path.stem for path in course.notebooks(assignment)}
        titles = sorted({assignment, *self._stems}, key=len, reverse=True)
        title = "|".join(map(re.escape, titles))
        self._copy = re.compile(rf"(?:{title})(?: ?\(\d+\)|-\d|[- ]+copy ?\d*)?", re.IGNORECASE)
        self._title = re.compile(rf"^(?:{title})[-_ .]+|[-_ .]+(?:{title})$", re.IGNORECASE)

    def sort(self, members: list[Member]) -> Sorting:
        members = self._class_level(members)
        loose = [member for member in members if len(member.path) == 1]
        in_folders = [member for member in members if len(member.path) > 1]
        claims = self._claim_folders(in_folders)
        owners = self._owners({_stem(m.name) for m in loose if m.is_work})
        claims += [_claim(owners[_stem(m.name)], m) for m in loose if _stem(m.name) in owners]
        return Sorting(claims, [member for member in loose if _stem(member.name) not in owners])

    def is_one_students(self, members: list[Member]) -> bool:
        """Whether these files are one submission, rather than a class's."""
        notebooks = [member for member in members if member.is_notebook]
        if any(member.path[0] == self._assignment for member in members if len(member.path) > 1):
            return all(self._is_copy(member) and len(member.path) == 2 for member in notebooks)
        if not notebooks or any(len(member.path) > 1 for member in notebooks):
            return False
        if len(notebooks) == 1:
            return self._is_copy(notebooks[0])
        return all(_stem(member.name) in self._stems for member in notebooks)

    def _class_level(self, members: list[Member]) -> list[Member]:
        """Go down through enclosing folders to the one that has an entry for each student."""
        while True:
            tops = {m.path[0] for m in members if len(m.path) > 1 or m.is_work}
            if "submitted" in tops:
                tops = {"submitted"}  # A whole course folder: the rest is not students' work.
            inside = [m.at(*m.path[1:]) for m in members if m.path[0] in tops and len(m.path) > 1]
            if len(tops) != 1 or not inside or tops <= self._students:
                return members
            if self.is_one_students(inside):
                return members
            members = inside

    def _claim_folders(self, members: list[Member]) -> list[Claim]:
        folders = defaultdict(list)
        for member in members:
            student, *path = member.path
            if len(path) > 1 and path[0] in self._other_assignments:
                continue
            folders[student].append(member.at(*path))
        if any(_under(self._assignment, files) for files in folders.values()):
            # As nbgrader files them, each folder beside this assignment's is another assignment.
            elsewhere = {m.path[0] for files in folders.values() for m in files if len(m.path) > 1}
            for student, files in folders.items():
                if own := _under(self._assignment, files):
                    folders[student] = own + [m for m in files if len(m.path) == 1]
                elif not any(self._is_copy(m) or m.path[0] not in elsewhere for m in files):
                    folders[student] = []
        self._refuse_groups(folders)
        return [_claim(student, member) for student, files in folders.items() for member in files]

    def _refuse_groups(self, folders: dict[str, list[Member]]) -> None:
        groups = [name for name, files in folders.items() if self._is_a_group(files)]
        if 2 * len(groups) > len(folders):
            raise CourseError(
                f"The folders {some(groups)} each seem to hold several students' notebooks. "
                "Grade one of them at a time, or give each student a folder of their own."
            )

    def _is_a_group(self, files: list[Member]) -> bool:
        work = [member for member in files if member.is_work]
        copies = [member for member in work if self._is_copy(member)]
        homes = {member.path[:-1] for member in copies}
        return () not in homes and (len(homes) > 1 or (not copies and len(work) > 1))

    def _is_copy(self, member: Member) -> bool:
        return member.is_notebook and bool(self._copy.fullmatch(_stem(member.name)))

    def _owners(self, stems: set[str]) -> dict[str, str]:
        """ann_ps1 is ann, who will also send ann_ps2, unless that would make two files one's."""
        short = {s: s if self._copy.fullmatch(s) else self._title.sub("", s) or s for s in stems}
        uses = Counter(short.values())
        return {stem: name if uses[name] == 1 else stem for stem, name in short.items()}


def _stem(name: str) -> str:
    return re.sub(r"\.ipynb.*|\.[^.]*$", "", name, count=1, flags=re.IGNORECASE) or name


def _under(folder: str, members: list[Member]) -> list[Member]:
    return [m.at(*m.path[1:]) for m in members if len(m.path) > 1 and m.path[0] == folder]


def _claim(student: str, member: Member) -> Claim:
    return Claim(Sender(Origin.PLAIN, student), member)
