"""An nbgrader course folder: where its parts are, its settings, its seed and its lock."""

import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from glob import escape, glob
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import LazyConfigValue, PyFileConfigLoader

from course_lib.workflow.course.local_modules import importing_from
from course_lib.workflow.course.seed import read_seed
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.files import notebooks_in

CONFIG_FILE = "nbgrader_config.py"
SEED_FILE = "private_seed.txt"
GRADEBOOK_FILE = "gradebook.db"
OUTLINE_FILE = "outline.json"  # An assignment has one among its records once it is graded.
TIMESTAMP_FILE, SECRET_FILE = "timestamp.txt", "submission_secret.txt"  # From nbgrader's exchange.
_STUDENTS_FILES = ("submitted", "autograded", "records")
_STEPS = ("source", "release", "submitted", "autograded", "feedback")
_TABLES = ("", ".csv", ".tsv", ".txt")
_LAYOUT = "{nbgrader_step}/{student_id}/{assignment_id}"


@dataclass(frozen=True)
class CourseFolder:
    """The folder that stock nbgrader would use."""

    root: Path
    config: Config
    home: Path  # Where its configuration is, which is nearly always the root.

    @classmethod
    def at(cls, directory: Path) -> "CourseFolder":
        """The course that nbgrader would find if run in `directory`, even an empty one."""
        config = _read_config(directory.resolve())
        root = directory / config.CourseDirectory.get("root", "")
        return cls(root.resolve(), config, directory.resolve())

    @classmethod
    def open(cls, directory: Path | None = None) -> "CourseFolder":
        """The course in or around `directory`, by default the working one, with an assignment."""
        directory = (directory or Path.cwd()).resolve()
        course = cls.at(_nearest_course(directory))
        if not course.assignments():
            raise CourseError(
                f"This is not a course folder: there is no notebook in {course.source('NAME')}. "
                "Change to your course folder, or make one with `course init DIR`."
            )
        return course

    def setting(self, name: str, default: Any) -> Any:
        """A value from nbgrader_config.py, such as "CourseDirectory.course_id"."""
        section, key = name.split(".")
        value = self.config[section].get(key, default)
        return value.get_value(default) if isinstance(value, LazyConfigValue) else value

    def importing(self) -> AbstractContextManager[None]:
        """For running a plug-in, which may be a file beside the configuration."""
        return importing_from(self.home)

    def source(self, assignment: str) -> Path:
        return self._path("source", ".", assignment)

    def release(self, assignment: str) -> Path:
        return self._path("release", ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._path("submitted", student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._path("autograded", student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._path("feedback", student, assignment)

    def records(self, assignment: str) -> Path:
        """Where `course` keeps what it knows of an assignment beyond nbgrader's gradebook."""
        return self.root / "records" / assignment

    def private_paths(self) -> list[Path]:
        """All of the course, wherever its configuration has put the parts."""
        steps = ("source", "submitted", "autograded", "feedback")
        return [self.root, *(self._path(step, ".", ".") for step in steps)]

    def assignments(self) -> list[str]:
        """The names of the assignments that have a source notebook."""
        names = _names_matching(self.source("\0"))
        return [name for name in names if self.notebooks(name)]

    def graded_assignments(self) -> list[str]:
        """The names under which grades are kept, whether or not they still have a source."""
        return sorted(path.parent.name for path in self.root.glob(f"records/*/{OUTLINE_FILE}"))

    def require_sources(self) -> None:
        """Refuse to pass over grades whose assignment has been renamed or removed."""
        for name in sorted(set(self.graded_assignments()) - set(self.assignments())):
            raise CourseError(
                f"{name} has been graded, but {self.source(name)} has no notebook now. If you "
                f"renamed it, give it its old name back: its grades are kept under that. To drop "
                f"it from the course, move {self.records(name)} elsewhere."
            )

    def check_output(
        self, path: Path, instead: str = "Name another file, such as scores.csv."
    ) -> None:
        """Refuse to write a file where it would replace or join the course's own files."""
        target = path.resolve()
        if target.is_dir():
            raise CourseError(f"{path} is a folder. Name a file, such as scores.csv.")
        folders = [self.root / "records", self.root / "marking"]
        for name in self.assignments():
            owners = [".", *self.students(name)]
            folders += [self._path(step, owner, name) for step in _STEPS for owner in owners]
        parts = {folder.resolve() for folder in folders} - {self.root, *self.root.parents}
        files = [self.root / SEED_FILE, self.root / GRADEBOOK_FILE, self.home / CONFIG_FILE]
        files.append(self.home / self.db_url.removeprefix("sqlite:///"))
        is_a_table = target.suffix.lower() in _TABLES and not target.name.startswith(".")
        if (
            target in map(Path.resolve, files)
            or not parts.isdisjoint(target.parents)
            or (target.is_relative_to(self.root) and target.exists() and not is_a_table)
        ):
            raise CourseError(
                f"{path} is among the course's own files, which are never overwritten. {instead}"
            )

    def notebooks(self, assignment: str) -> list[Path]:
        return notebooks_in(self.source(assignment))

    def require(self, assignment: str) -> None:
        """Refuse a name that is not one of this course's assignments."""
        if assignment not in (known := self.assignments()):
            if assignment in self.graded_assignments():
                self.require_sources()
            raise CourseError(
                f"There is no assignment called {assignment!r}. Choose from: {', '.join(known)}."
            )

    def require_submissions(self, name: str) -> None:
        self.require(name)
        if not self.students(name):
            self.require_sources()  # They may be under its old name.
            raise CourseError(
                f"There are no submissions in {self.submitted('STUDENT', name)}. Put them there, "
                f"or name a download: `course grade {name} submissions.zip`."
            )

    def students(self, assignment: str) -> list[str]:
        """The IDs of the students who have a submission folder for `assignment`."""
        excluded = self.setting("CourseDirectory.student_id_exclude", "").split(",")
        names = _names_matching(self.submitted("\0", assignment))
        return [name for name in names if name not in excluded]

    @property
    def course_id(self) -> str:
        return str(self.setting("CourseDirectory.course_id", ""))

    @property
    def db_url(self) -> str:
        inside = f"sqlite:///{quote(str(self.root / GRADEBOOK_FILE), errors='surrogateescape')}"
        return str(self.setting("CourseDirectory.db_url", inside))

    def seed(self) -> int:
        """The private seed behind the hidden inputs, made on first use."""
        return read_seed(self.root / SEED_FILE, is_in_use=bool(self.graded_assignments()))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other `course` commands out while this one changes the folder.

        One thread may nest it. The system releases it when the holder dies, however that happens.
        """
        lock = FileLock(self.root / ".course.lock", timeout=0, is_singleton=True)
        try:
            lock.acquire()
        except Timeout:
            raise CourseError(
                f"Another `course` command is working in {self.root}. Try again when it ends."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def _path(self, step: str, student: str, assignment: str) -> Path:
        layout = self.setting("CourseDirectory.directory_structure", _LAYOUT)
        folder = self.setting(f"CourseDirectory.{step}_directory", step)
        path = layout.format(nbgrader_step=folder, student_id=student, assignment_id=assignment)
        return self.root / str(path)


def _nearest_course(directory: Path) -> Path:
    """The nearest course folder whose configuration is safe to run, or else `directory`."""
    if not (directory / CONFIG_FILE).exists() and any(
        map(notebooks_in, directory.glob("source/*"))
    ):
        return directory  # nbgrader needs no configuration.
    # A student can hand in a configuration, and anyone can leave one in a folder like /tmp.
    around = [directory, *(p for p in directory.parents if not p.stat().st_mode & stat.S_ISVTX)]
    courses = list(filter(_looks_like_a_course, around))
    students = [course / name for course in courses for name in _STUDENTS_FILES]
    return next((p for p in courses if not any(map(p.is_relative_to, students))), directory)


def _looks_like_a_course(folder: Path) -> bool:
    has_the_layout = (folder / "source").is_dir() and (folder / "submitted").is_dir()
    return has_the_layout or (folder / CONFIG_FILE).is_file()


def _read_config(directory: Path) -> Config:
    """Merge the files that nbgrader reads, the nearest last."""
    config = Config()
    for folder in [*map(Path, reversed(jupyter_config_path())), directory]:
        if (file := folder / CONFIG_FILE).is_file():
            try:
                with importing_from(directory):
                    config.merge(PyFileConfigLoader(str(file)).load_config())
            except Exception as error:
                raise CourseError(f"{file} failed to run: {error!r}") from error
    return config


def _names_matching(template: Path) -> list[str]:
    """What can stand for the NUL character in `template` so that it names a folder."""
    before, after = str(template).split("\0")
    found = glob(f"{escape(before)}*{escape(after)}")  # noqa: PTH207
    return sorted(
        path[len(before) : len(path) - len(after)] for path in found if Path(path).is_dir()
    )
