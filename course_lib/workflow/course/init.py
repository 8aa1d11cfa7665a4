"""`course init`: a private nbgrader course folder that holds the assignments."""

from pathlib import Path

from course_lib.teaching.task import SEED_VARIABLE
from course_lib.workflow import materials
from course_lib.workflow.course.editions import private_edition
from course_lib.workflow.course.folder import CONFIG_FILE, SEED_FILE, CourseFolder
from course_lib.workflow.course.snapshot import ignored_names, visible_files
from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import write_atomically
from course_lib.workflow.notebook.files import notebook_bytes

_CONFIG = f'''"""Read by nbgrader and by `course`, when they are run in this folder."""

import os
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_config_path

c = get_config()  # noqa: F821

folder = Path(__file__).resolve().parent
c.CourseDirectory.root = str(folder)
c.CourseDirectory.db_url = "sqlite:///" + quote(str(folder / "gradebook.db"))
c.CourseDirectory.course_id = "will-it-predict"

# Formgrader shows markers the rubrics and hidden checks, and its feedback shows students neither.
c.HTMLExporter.preprocessors = ["course_lib.workflow.formgrader.MarkersView"]
c.GenerateFeedback.exporter_class = "course_lib.workflow.formgrader.SafeFeedback"

# Formgrader needs an exchange. Unless this machine is set up with one, it gets a private one.
site = [Path(place, "nbgrader_config.py") for place in jupyter_config_path()]
has_its_own = any(file.is_file() and "Exchange" in file.read_text("utf-8") for file in site)
if not has_its_own and not Path("/usr/local/share/nbgrader/exchange").exists():
    (folder / "exchange").mkdir(exist_ok=True)
    c.Exchange.root = str(folder / "exchange")

# So that `nbgrader autograde` draws the same hidden inputs as `course grade`.
if (seed := folder / "{SEED_FILE}").exists():
    os.environ["{SEED_VARIABLE}"] = seed.read_text("utf-8-sig").strip()
'''
_GITIGNORE = "# Solutions, students' work, grades and the seed: none of it is for publishing.\n*\n"


def init_course(directory: Path, public: bool = False) -> tuple[CourseFolder, list[str]]:
    """Make the folder, or add to it the assignments that it lacks. Say which were added."""
    if not (directory / CONFIG_FILE).exists():
        _make_folder(directory)
    course = CourseFolder.at(directory)
    with course.lock():
        seed = course.seed()
        offered = sorted({notebook.parent for notebook in materials.assignment_notebooks()})
        missing = [source for source in offered if source.name not in course.assignments()]
        for source in missing:
            files = visible_files(source, ignored_names(course))
            # Notebooks go last: an assignment that has one counts as complete.
            for path in sorted(files, key=lambda path: path.suffix == ".ipynb"):
                copy = course.source(source.name) / path.relative_to(source)
                if public or path.suffix != ".ipynb":
                    write_atomically(copy, path.read_bytes())
                else:
                    write_atomically(copy, notebook_bytes(private_edition(source.name, seed)))
    return course, [source.name for source in missing]


def _make_folder(directory: Path) -> None:
    if directory.is_file():
        raise CourseError(f"{directory} is a file. Name a new folder for the course.")
    if any(directory.glob("[!.]*")):
        raise CourseError(
            f"{directory} holds other files and no {CONFIG_FILE}. Name a new or an empty folder."
        )
    directory.mkdir(parents=True, exist_ok=True)
    directory.chmod(0o700)
    if not (directory / ".gitignore").exists():
        write_atomically(directory / ".gitignore", _GITIGNORE.encode())
    write_atomically(directory / CONFIG_FILE, _CONFIG.encode())
