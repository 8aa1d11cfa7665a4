"""Filing a download into `submitted/<student>/<assignment>/`."""

import shutil
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import count as numbers
from pathlib import Path, PurePosixPath

from course_lib.data.variants import PLACEHOLDER_ID
from course_lib.stats.display import count
from course_lib.workflow.course.folder import TIMESTAMP_FILE, CourseFolder
from course_lib.workflow.course.roster import Origin, Roster, Sender
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import DAMAGE, safe_name
from course_lib.workflow.lms import archive
from course_lib.workflow.lms.archive import Member
from course_lib.workflow.lms.belonging import notebooks_under, require_belonging
from course_lib.workflow.lms.names import Sorting, sort_by_lms_names
from course_lib.workflow.lms.plain import PlainFolder
from course_lib.workflow.lms.versions import folder_digest, updated, why_older
from course_lib.workflow.notebook.student_id import typed_ids
from course_lib.workflow.wording import some

MAX_ZIP_DEPTH = 3
_KINDS: dict[str, str] = {
    Origin.CANVAS: "a Canvas download",
    Origin.CANVAS_ANONYMOUS: "an anonymous Canvas download",
    Origin.MOODLE: "a Moodle download",
    Origin.PLAIN: "a plain set of notebooks",
}


def import_download(course: CourseFolder, assignment: str, path: Path) -> list[str]:
    """File everything that each student sent, and return notes for the instructor.

    Nothing changes unless the whole download can be read, and is of this assignment. Files that a
    newer version replaces move to `records/<assignment>/earlier/<student>/`.
    """
    course.require(assignment)
    path = Path(path)
    if path.resolve() == course.submitted("_", assignment).parent.parent.resolve():
        return []
    staging = _Staging(course.records(assignment) / "incoming")
    with course.lock(), ExitStack() as cleanup:
        members, links = archive.list_files(path, cleanup)
        staging.clear()
        cleanup.callback(staging.clear)
        try:
            sorting = _sort(members, course, assignment)
            staging.size = sum(claim.member.size for claim in sorting.claims)
            staged = [staging.add(sender, files) for sender, files in sorting.by_sender()]
        except DAMAGE as error:
            raise archive.damaged(path.name, error) from None
        if not staged:
            raise CourseError(f"{path} holds no student's work for {assignment}.")
        require_belonging(course, assignment, [folder for _, folder in staged], path.name)
        notes = _file(course, assignment, staged)
    if sorting.strays:
        notes.append(f"Not filed, since their names show no student: {some(sorting.strays)}.")
    if links:
        notes.append(f"Not filed, since links are not followed: {some(links)}.")
    return notes + staging.notes


def _sort(members: list[Member], course: CourseFolder, assignment: str) -> Sorting:
    plain = PlainFolder(course, assignment)
    for _ in range(MAX_ZIP_DEPTH):
        if sorting := sort_by_lms_names(members, assignment):
            return sorting
        work = [member for member in members if member.is_work]
        if len(work) != 1 or not work[0].is_zip:
            break
        # A lone zip is the download wrapped again, unless it is one student's.
        inside = archive.open_inner_zip(work[0], archive.DOWNLOAD_LIMIT)
        if plain.is_one_students(inside):
            break
        members = inside
    return plain.sort(members)


@dataclass
class _Staging:
    """A folder in which every submission is written out before the first is filed."""

    root: Path
    size: int = 0
    submissions: int = 0
    notes: list[str] = field(default_factory=list)

    def clear(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def add(self, sender: Sender, members: list[Member]) -> tuple[Sender, Path]:
        self.submissions += 1
        folder = self.root / str(self.submissions)
        folder.mkdir(parents=True)
        for member in archive.without_wrapper(members):
            for file in self._unpacked(member, sender, depth=1):
                if file.path == (TIMESTAMP_FILE,) and (
                    file != member or sender.origin != Origin.PLAIN
                ):
                    file = file.at("timestamp-as-sent.txt")  # nbgrader would take its word.
                _copy(file, folder)
        typed_id = _typed_id(folder) if sender.origin == Origin.MOODLE else ""
        return replace(sender, digest=folder_digest(folder), typed_id=typed_id), folder

    def _unpacked(self, member: Member, sender: Sender, depth: int) -> list[Member]:
        """A zip's files, or the file itself. One student's bad zip does not stop the class."""
        if not member.is_zip:
            return [member]
        try:
            if depth > MAX_ZIP_DEPTH:
                raise CourseError(
                    f"{member.name} is past the limit of {MAX_ZIP_DEPTH} nested zips."
                )
            inside = archive.open_inner_zip(member, archive.STUDENT_ZIP_LIMIT)
            size = self.size + sum(file.size for file in inside)
            if size > archive.DOWNLOAD_LIMIT.megabytes * 10**6:
                raise CourseError(f"{member.name} would take the download past its size limit.")
        except CourseError as problem:
            self.notes.append(f"{sender.name or sender.key}: {problem} It is filed unopened.")
            return [member]
        self.size = size
        inside = archive.without_wrapper(inside)
        if any(file.is_notebook for file in inside):
            return inside  # A zip beside the notebook is its data.
        return [f for file in inside for f in self._unpacked(file, sender, depth + 1)] or [member]


def _copy(member: Member, folder: Path) -> None:
    *parents, name = map(safe_name, member.path)
    for parent in parents:
        folder = folder / parent if (folder / parent).is_dir() else _vacant(folder / parent)
        folder.mkdir(exist_ok=True)
    with member.open() as source, _vacant(folder / name).open("xb") as copy:
        shutil.copyfileobj(source, copy)


def _vacant(path: Path) -> Path:
    name = PurePosixPath(path.name)
    copies = (path.with_name(f"{name.stem} ({n}){name.suffix}") for n in numbers(1))
    return next(copy for copy in copies if not copy.exists()) if path.exists() else path


def _typed_id(folder: Path) -> str:
    """The ID in a student's notebooks, if they give just one."""
    found = {typed for notebook in notebooks_under(folder) for typed in typed_ids(notebook)}
    found.discard(PLACEHOLDER_ID)
    return found.pop() if len(found) == 1 else ""


def _file(course: CourseFolder, assignment: str, staged: list[tuple[Sender, Path]]) -> list[str]:
    roster = Roster(course)
    senders = roster.registers[assignment].senders
    before = dict(senders)
    students = roster.enrol(assignment, [sender for sender, _ in staged])
    # Who is who is saved first, so that a run killed midway gives the same IDs again.
    for student, (sender, _) in zip(students, staged, strict=True):
        senders.setdefault(student, replace(sender, digest=""))
    roster.save(assignment)

    new, replaced, older = [], [], []
    earlier = course.records(assignment) / "earlier"
    for student, (sender, folder) in zip(students, staged, strict=True):
        home, history = course.submitted(student, assignment), earlier / student
        filed, moved_to = before.get(student), ""
        # The same files again leave alone any repair that the instructor has made since.
        is_repeat = filed is not None and filed.digest == sender.digest
        if not home.exists():
            new.append(student)
            _move(folder, home)
        elif not is_repeat and folder_digest(home) != sender.digest:
            if why := why_older(sender, folder, filed or Sender("", ""), home, history):
                older.append(f"{student} ({why})")
                continue
            replaced.append(student)
            kept = next(p for n in numbers(1) if not (p := history / str(n)).exists())
            moved_to = kept.relative_to(course.root).as_posix()
            _move(home, kept)
            _move(folder, home)
        senders[student] = updated(filed, sender, moved_to)
    roster.save(assignment)

    same = len(staged) - len(new) - len(replaced) - len(older)
    notes = [
        f"Read {_KINDS[staged[0][0].origin]} of {count(len(staged), 'student')}: {len(new)} new, "
        f"{len(replaced)} changed, {same} as before{f', {len(older)} older' if older else ''}."
    ]
    if replaced:
        place = earlier.relative_to(course.root)
        notes.append(f"Changed, with the earlier files kept in {place}: {some(replaced)}.")
    if older:
        notes.append(
            f"Not filed, since newer work stands: {some(older)}. To file it anyway, move "
            f"{course.submitted('STUDENT', assignment)} elsewhere and give this download again."
        )
    late = [who for who in students if senders[who].late and senders[who].origin != Origin.MOODLE]
    if late:
        notes.append(f"Canvas marks {len(late)} as late; no points are taken off: {some(late)}.")
    if second := [who for who in late if senders[who].replaced]:
        notes.append(f"Late work replaced work sent on time: {some(second, most=len(second))}.")
    return notes


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
