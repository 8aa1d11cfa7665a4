"""Choosing which of a student's files to grade as each of the assignment's notebooks."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from course_lib.workflow.assignment.model import Assignment, Worksheet
from course_lib.workflow.course.folder import SECRET_FILE, TIMESTAMP_FILE
from course_lib.workflow.course.snapshot import MOST_BYTES, MOST_FILES, Files
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.grading.intake.matching_cells import Matching
from course_lib.workflow.grading.intake.origin import notes_on_origin
from course_lib.workflow.grading.intake.reading import StudentCell, Unreadable, read_cells
from course_lib.workflow.grading.intake.rebuilding import RebuiltCell, rebuild
from course_lib.workflow.wording import some

MOST_NOTEBOOKS = 50
_LEAST_RESEMBLANCE = 0.5
_SIZE_LIMIT = f"the limit of {MOST_BYTES // MEGABYTE} MB and {MOST_FILES:,} files"


@dataclass
class Work:
    """A submission, ready to run."""

    notebooks: dict[str, list[RebuiltCell]] = field(default_factory=dict)  # By worksheet name.
    files: dict[str, bytes] = field(default_factory=dict)  # What goes beside them.
    repairs: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    matchings: dict[str, Matching] = field(default_factory=dict)  # Of the notebooks handed in.


@dataclass(frozen=True)
class _Candidate:
    path: PurePosixPath
    worksheet: Worksheet
    matching: Matching

    @property
    def rightly_named(self) -> bool:
        return self.path.name == self.worksheet.file_name

    @property
    def is_the_worksheet(self) -> bool:
        labels = sum(bool(slot.name) for slot in self.worksheet.slots)
        mostly_labelled = 2 * len(self.matching.labelled) >= labels
        resembles = self.matching.resemblance >= _LEAST_RESEMBLANCE
        return (self.rightly_named and mostly_labelled) or resembles

    @property
    def rank(self) -> tuple[int, bool, list[int], int]:
        """The most work; then the right name; then the later download, as in "ps1 (2)"."""
        numbers = [int(digits) for digits in re.findall(r"\d+", self.path.name)]
        return self.matching.answers_attempted, self.rightly_named, numbers, -len(self.path.parts)

    @property
    def answers(self) -> list[str]:
        slots, cells = self.worksheet.slots, self.matching.cells
        answers = (s for s, slot in enumerate(slots) if slot.is_answer)
        return [cells[c].text for s in answers for c in self.matching.attempts(s)]


def take_in(assignment: Assignment, files: Files) -> Work:
    """Raises Unreadable rather than let a damaged file turn into a low score."""
    notebooks, damaged = _read_notebooks(files)
    fitting = (_best_fit(assignment, path, cells) for path, cells in notebooks.items())
    candidates = sorted(filter(None, fitting), key=lambda each: each.rank, reverse=True)
    if not candidates:
        raise damaged[0] if damaged else _nothing_to_grade(assignment, files, list(notebooks))

    work = Work()
    for worksheet in assignment.worksheets:
        versions = [each for each in candidates if each.worksheet is worksheet]
        if damaged and not (versions and versions[0].matching.answers_attempted):
            raise _held_back(damaged[0], worksheet, candidates)
        _add_notebook(work, worksheet, versions, several=len(assignment.worksheets) > 1)
    work.attention += [f"{problem} Another file was graded." for problem in damaged]
    work.files = _supporting_files(assignment, files, candidates[0].path.parent)
    if absent := sorted(assignment.editable_files - work.files.keys()):
        work.attention.append(f"Not handed in, and graded without: {some(absent)}.")
    if files.too_large:
        work.attention.append(f"Left out, being past {_SIZE_LIMIT}: {some(files.too_large)}.")
    if files.not_read:
        work.attention.append(f"Left out, being no ordinary file: {some(files.not_read)}.")
    return work


def _held_back(damage: Unreadable, worksheet: Worksheet, readable: list[_Candidate]) -> Unreadable:
    """The worksheet's answers may well be in the damaged file, so they cannot count as blank."""
    worked = sorted(str(each.path) for each in readable if each.matching.answers_attempted)
    if not worked:
        return damage
    remedy = (
        f"There is readable work in {some(worked)}. Ask for the damaged file again, or remove it "
        f"from submitted/ and grade again to count {worksheet.file_name} as blank."
    )
    return Unreadable(damage.status, str(damage), remedy)


def _is_notebook(name: str) -> bool:
    return ".ipynb" in PurePosixPath(name).name.lower()


def _read_notebooks(files: Files) -> tuple[dict[str, list[StudentCell]], list[Unreadable]]:
    notebooks = {}
    damaged = [
        Unreadable(SubmissionStatus.TOO_LARGE, f"{name} is past {_SIZE_LIMIT}.")
        for name in filter(_is_notebook, files.too_large)
    ]
    # Browsers save a notebook as .json or .txt, or with no ending at all.
    names = [n for n in files.contents if _is_notebook(n) or b'"cells"' in files.contents[n][:200]]
    if len(names) > MOST_NOTEBOOKS:
        raise Unreadable(
            SubmissionStatus.TOO_LARGE, f"There are more than {MOST_NOTEBOOKS} notebooks."
        )
    for name in names:
        try:
            notebooks[name] = read_cells(name, files.contents[name])
        except Unreadable as problem:
            # An export such as ps1.ipynb.pdf, or a new notebook left empty, is not damaged work.
            if (name.lower().endswith(".ipynb") and "Untitled" not in name) or len(names) == 1:
                damaged.append(problem)
    return notebooks, damaged


def _best_fit(assignment: Assignment, name: str, cells: list[StudentCell]) -> _Candidate | None:
    path = PurePosixPath(name)
    tried = [_Candidate(path, sheet, Matching(sheet, cells)) for sheet in assignment.worksheets]
    return max(
        (each for each in tried if each.is_the_worksheet),
        key=lambda each: (each.matching.resemblance, each.rightly_named),
        default=None,
    )


def _nothing_to_grade(assignment: Assignment, files: Files, notebooks: list[str]) -> Unreadable:
    if notebooks:
        message = f"No notebook of {assignment.name} was handed in, only {some(notebooks)}."
        return Unreadable(SubmissionStatus.WRONG_NOTEBOOK, message)
    names = {*files.contents, *files.too_large, *files.not_read} - {TIMESTAMP_FILE, SECRET_FILE}
    only = f", only {some(sorted(names))}" if names else ""
    return Unreadable(SubmissionStatus.NO_NOTEBOOK, f"No notebook file was handed in{only}.")


def _add_notebook(
    work: Work, worksheet: Worksheet, versions: list[_Candidate], several: bool
) -> None:
    if not versions:
        work.attention.append(f"{worksheet.file_name} was not handed in, and counts as blank.")
        work.notebooks[worksheet.name] = rebuild(Matching(worksheet, []))[0]
        return
    chosen, *others = versions
    work.matchings[worksheet.name] = chosen.matching
    work.attention += notes_on_origin(worksheet, chosen.matching.cells)
    if str(chosen.path) != worksheet.file_name:
        work.repairs.append(f"{chosen.path} was graded as {worksheet.file_name}.")
    for other in others:
        if set(other.answers) <= set(chosen.answers):
            work.repairs.append(f"{other.path} has no further work, and was set aside.")
        else:
            work.attention.append(f"{chosen.path} was graded, but {other.path} has other answers.")
    work.notebooks[worksheet.name], repairs = rebuild(chosen.matching)
    work.repairs += [f"{worksheet.file_name}: {each}" if several else each for each in repairs]


def _supporting_files(
    assignment: Assignment, files: Files, folder: PurePosixPath
) -> dict[str, bytes]:
    """The student's files from beside the notebook, overlaid with the instructor's."""
    given = [*assignment.files, *(sheet.file_name for sheet in assignment.worksheets)]
    given_files = set(map(PurePosixPath, given))
    given_folders = {parent for path in given_files for parent in path.parents}
    supporting = assignment.fixed_files
    for name, content in files.contents.items():
        path = PurePosixPath(name)
        path = path.relative_to(folder) if path.is_relative_to(folder) else path
        in_the_way = path in given_folders or not given_files.isdisjoint([path, *path.parents])
        if str(path) in assignment.editable_files or not (in_the_way or path.suffix == ".ipynb"):
            supporting[str(path)] = content
    return supporting
