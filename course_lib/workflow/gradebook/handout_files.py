"""Each version of a hand-out that students may hold, kept in records/NAME/handouts/."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from course_lib.workflow import versioned_json
from course_lib.workflow.assignment.handouts import TaskKey
from course_lib.workflow.assignment.model import Assignment, Handout, Slot, Worksheet
from course_lib.workflow.assignment.source import students_names, supporting_files
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.files import digest, write_atomically
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.notebook.cells import Notebook, comparable
from course_lib.workflow.notebook.files import BadNotebook, notebooks_in, read_notebook
from course_lib.workflow.notebook.regions import as_shown

_VERSION = 1


def earlier_handouts(course: CourseFolder, assignment: Assignment) -> tuple[Handout, ...]:
    """The versions that read otherwise than the source does now, the latest first."""
    folder = _folder(course, assignment.name)
    saved = [versioned_json.load(path, _VERSION) for path in folder.glob("*.json")]
    saved.sort(key=lambda each: -each["number"])
    contents: dict[str, bytes] = {}  # Versions mostly share their files.
    versions = [_from_json(each, folder, contents) for each in saved]
    released = _released(course, assignment.name)
    if released and released.key not in {version.key for version in versions}:
        versions.insert(0, released)
    return tuple(each for each in versions if each.key != assignment.handout.key)


def keep_handouts(course: CourseFolder, assignment: Assignment) -> None:
    """Keep today's version, and the one in release/ while the gradebook still has its checks."""
    folder = _folder(course, assignment.name)
    released = _released(course, assignment.name)
    if released and not (folder / f"{released.key}.json").exists():
        _save(released, folder)
    _save(assignment.handout, folder)


def _folder(course: CourseFolder, assignment: str) -> Path:
    return course.records(assignment) / "handouts"


def _save(handout: Handout, folder: Path) -> None:
    files = {name: digest("", {"": content}) for name, content in handout.files.items()}
    for name, key in files.items():
        if not (folder / "files" / key).exists():
            write_atomically(folder / "files" / key, handout.files[name])
    notebooks = {
        sheet.name: {
            "handout": sheet.handout,
            "graded": [slot.cell["source"] for slot in sheet.slots],
            "solutions": [slot.solution for slot in sheet.slots],
        }
        for sheet in handout.worksheets
    }
    path = folder / f"{handout.key}.json"
    number = versioned_json.load(path, _VERSION).get("number", len(list(folder.glob("*.json"))))
    content = {"notebooks": notebooks, "files": files, "has_checks": handout.has_checks}
    versioned_json.save(path, _VERSION, {"number": number, **content})


def _from_json(saved: dict[str, Any], folder: Path, contents: dict[str, bytes]) -> Handout:
    for key in set(saved["files"].values()) - contents.keys():
        contents[key] = (folder / "files" / key).read_bytes()
    worksheets = tuple(_worksheet(name, **parts) for name, parts in saved["notebooks"].items())
    files = {name: contents[key] for name, key in saved["files"].items()}
    return Handout(worksheets, files, saved["has_checks"])


def _worksheet(name: str, handout: Notebook, graded: list[str], solutions: list[str]) -> Worksheet:
    slots = tuple(
        Slot({**cell, "source": source}, cell["source"], solution)
        for cell, source, solution in zip(handout["cells"], graded, solutions, strict=True)
    )
    return Worksheet(name, slots, handout, students_names(slots))


def _released(course: CourseFolder, assignment: str) -> Handout | None:
    """What is in release/, whoever wrote it: nbgrader keeps its hidden tests in the gradebook."""
    folder = course.release(assignment)
    try:
        notebooks = {path.stem: read_notebook(path) for path in notebooks_in(folder)}
    except BadNotebook:
        return None
    if not notebooks:
        return None
    registered = _registered_cells(course, assignment)
    worksheets, has_checks = [], True
    for name, notebook in notebooks.items():
        shown = [cell["source"] for cell in notebook["cells"]]
        worksheets.append(sheet := _worksheet(name, notebook, shown, shown))
        has_checks &= _is_registered(sheet, registered)
    if has_checks:
        worksheets = [_with_checks(sheet, registered) for sheet in worksheets]
    return Handout(tuple(worksheets), supporting_files(course, folder), has_checks)


def _is_registered(sheet: Worksheet, registered: Mapping[TaskKey, str]) -> bool:
    """Whether the gradebook's cells are this hand-out's, and not a later version's."""
    cells = {
        name: source for (notebook, name), source in registered.items() if notebook == sheet.name
    }
    return all(slot.name in cells for slot in sheet.slots if slot.has_points) and all(
        comparable(as_shown(cells[slot.name])) == comparable(slot.handed_out)
        for slot in sheet.slots
        if slot.name in cells
    )


def _with_checks(sheet: Worksheet, registered: Mapping[TaskKey, str]) -> Worksheet:
    def whole(slot: Slot) -> Slot:
        source = registered.get((sheet.name, str(slot.name)), slot.handed_out)
        return replace(slot, cell={**slot.cell, "source": source})

    return replace(sheet, slots=tuple(map(whole, sheet.slots)))


def _registered_cells(course: CourseFolder, assignment: str) -> dict[TaskKey, str]:
    from nbgrader import api

    with open_gradebook(course) as gradebook:
        found = gradebook.db.query(api.Assignment).filter_by(name=assignment).one_or_none()
        return {
            (notebook.name, cell.name): cell.source or ""
            for notebook in (found.notebooks if found else ())
            for cell in notebook.source_cells
        }
