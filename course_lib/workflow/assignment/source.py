"""Reading an assignment's source through nbgrader's own release steps, as configured."""

import json
import logging
import re
from collections.abc import Iterable
from contextlib import chdir
from itertools import count
from pathlib import Path
from typing import Any

from course_lib.workflow.assignment import bindings
from course_lib.workflow.assignment.author import Author
from course_lib.workflow.assignment.model import Assignment, Slot, Worksheet
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.snapshot import ignored_names, visible_files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.student_id import typed_ids

# In a notebook's JSON, a line of code follows a quotation mark or an escaped line break.
_IMPORT = re.compile(r'(?:"|\\n) *(?:from ([\w.]+) import ([\w, ]*)|import ([\w., ]+))')
_TRACK = "course_track"


def load_assignment(course: CourseFolder, name: str) -> Assignment:
    course.require(name)
    worksheets = tuple(_worksheet(course, name, path) for path in course.notebooks(name))
    editable = course.setting("Autograde.exclude_overwriting", {}).get(name, [])
    ignoring = course.setting("IgnorePattern.enabled", False)
    return Assignment(
        name=name,
        worksheets=worksheets,
        files=supporting_files(course, course.source(name)),
        editable_files=frozenset(editable),
        modules=imported_modules(course, name),
        asks_for_id=any(typed_ids(sheet.handout) for sheet in worksheets),
        seed=course.seed(),
        harmless_stderr=course.setting("IgnorePattern.pattern", "") if ignoring else "",
    )


def supporting_files(course: CourseFolder, folder: Path) -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in visible_files(folder, ignored_names(course), follow_links=True)
        if path.suffix != ".ipynb"
    }


def imported_modules(course: CourseFolder, name: str) -> frozenset[str]:
    """What to load ahead. This quick guess lets that start before nbgrader has been imported."""
    return imports_in(path.read_bytes() for path in course.notebooks(name))


def imports_in(notebooks: Iterable[bytes]) -> frozenset[str]:
    modules: set[str] = set()
    for notebook in notebooks:
        for package, members, plain in _IMPORT.findall(notebook.decode(errors="replace")):
            names = [words[0] for part in (members + plain).split(",") if (words := part.split())]
            modules |= {package, *(f"{package}.{name}" for name in names)} if package else {*names}
    return frozenset(module for module in modules if not module.startswith("."))


def _worksheet(course: CourseFolder, assignment: str, path: Path) -> Worksheet:
    source = read_notebook(path)
    try:
        with chdir(course.root), course.importing():  # A header or footer is named relative to it.
            solved, graded, handout = _release_stages(course, assignment, path, source)
    except Exception as error:  # nbgrader and nbformat raise many kinds for a faulty notebook.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise CourseError(f"{path} is not a valid nbgrader source notebook: {cause}") from error
    language = handout["metadata"].get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(f"{path} is in {language}. Use `nbgrader autograde` for it.")
    slots = tuple(
        Slot(cell, given["source"], solution["source"])
        for cell, given, solution in zip(
            graded["cells"], handout["cells"], solved["cells"], strict=True
        )
    )
    return Worksheet(path.stem, slots, handout, students_names(slots))


def _release_stages(
    course: CourseFolder, assignment: str, path: Path, source: Notebook
) -> list[Notebook]:
    """The notebook with its solutions, as nbgrader stores it for grading, and as handed out."""
    import nbformat
    from nbgrader.converters import GenerateAssignment
    from nbgrader.preprocessors import ClearSolutions, SaveCells
    from traitlets.utils.importstring import import_item

    notebook = nbformat.reads(json.dumps(source), as_version=4)
    resources: Any = {
        "metadata": {"name": path.stem, "path": str(path.parent)},
        "nbgrader": {"assignment": assignment, "notebook": path.stem, "student": "."},
    }
    stages, numbers = [], count()
    default_steps = GenerateAssignment.preprocessors.default()
    for step in course.setting("GenerateAssignment.preprocessors", default_steps):
        step = import_item(step) if isinstance(step, str) else step
        if issubclass(step, ClearSolutions | SaveCells):
            for cell in notebook.cells:  # A course's own steps may add and remove cells.
                cell.metadata.setdefault(_TRACK, next(numbers))
            stages.append(json.dumps(notebook))
        if not issubclass(step, SaveCells):  # That one writes to the gradebook.
            preprocessor = step(config=course.config, log=logging.getLogger(__name__))
            notebook, resources = preprocessor(notebook, resources)  # Unless it is disabled.
    return _aligned([json.loads(stage) for stage in (*stages, json.dumps(notebook))])


def _aligned(stages: list[Notebook]) -> list[Notebook]:
    """Each stage with the cells of the last. One that came later stands for itself."""
    tracks = [[cell["metadata"].pop(_TRACK, None) for cell in stage["cells"]] for stage in stages]
    last = list(zip(tracks[-1], stages[-1]["cells"], strict=True))
    for stage, numbers in zip(stages[:-1], tracks, strict=False):
        own = dict(zip(numbers, stage["cells"], strict=True))
        stage["cells"] = [own.get(number, cell) for number, cell in last]
    return stages


def students_names(slots: tuple[Slot, ...]) -> frozenset[str]:
    """The names whose values the instructor's own solution has a say in."""
    names, altered, imported = set(), set(), set()
    for slot in slots:
        if slot.kind != "code":
            continue
        tree = bindings.parse_cell(slot.solution)
        names |= bindings.declared_global(tree)
        if slot.author is not Author.INSTRUCTOR:
            names |= bindings.bound(tree) - bindings.imported(tree)
            altered |= bindings.changed_in_place(tree)
        imported |= bindings.imported(tree)
    return frozenset(names | (altered - imported))
