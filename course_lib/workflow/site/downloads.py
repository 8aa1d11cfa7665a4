"""What a reader can take away: the package, the lessons and the public hand-outs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.notebook.cells import Notebook
from course_lib.workflow.notebook.files import notebook_bytes, parse_notebook, read_notebook
from course_lib.workflow.notebook.handout import make_handout, without_outputs
from course_lib.workflow.site import package, render
from course_lib.workflow.site.contents import Lesson

# How docs/install.md writes the wheel's address, which only a built site can know.
PLACEHOLDER = "SITE/PACKAGE.whl"
# What lessons and scoring import beyond the usual libraries. pip keeps any that is there already.
SMALL_LIBRARIES = (
    "cloudpickle filelock jinja2 latex2mathml markdown-it-py markupsafe mdit-py-plugins mdurl nh3 "
    "psutil python-calamine rapidfuzz"
)
_ADDRESS = re.compile(r"(?i)(https?://[a-z0-9.-]+(?::\d+)?)(/[^?#]*?)??(?:/index\.html)?/*")
# With its dependencies, the wheel would replace Colab's IPython, among others.
_SET_UP = """\
# Run this first. It installs the course where it is missing, as on Colab.
import importlib.util

if not importlib.util.find_spec("course_lib"):
    %pip install --quiet --no-deps {wheel}
    %pip install --quiet --no-deps {libraries}"""


@dataclass(frozen=True)
class Handout:
    name: str
    title: str
    last_lesson: int
    content: bytes

    @property
    def path(self) -> str:
        return f"assignments/{self.name}.ipynb"


def site_address(typed: str) -> str:
    """With one slash at its end, and nothing that a shell or IPython would interpret.

    >>> site_address("https://example.org/my course/index.html")
    'https://example.org/my%20course/'
    """
    if not (found := _ADDRESS.fullmatch(typed.strip())):
        raise CourseError(
            "--url needs the address of the front page, such as https://example.org/course, "
            f"with no password, ? or #. It was given “{typed}”."
        )
    return f"{found[1]}{quote(found[2] or '', safe='/%').rstrip('/')}/"


class Downloads:
    """`address` is where the site will be published, or "" if that is not known."""

    def __init__(self, lessons: Sequence[Lesson], address: str) -> None:
        self._address = address
        sources = package.public_sources()
        self.handouts = [self._handout(name, source) for name, source in sources.items()]
        self.files = {
            package.WHEEL: package.wheel(sources),
            **{handout.path: handout.content for handout in self.handouts},
            **{
                lesson.download: self._ready(without_outputs(read_notebook(lesson.source)))
                for lesson in lessons
            },
        }

    def with_command(self, html: str) -> str:
        """A guide's HTML, with this site's wheel in the install command."""
        known = "" if self._address else " data-own-address"
        text = self._address + package.WHEEL
        link = f'<a href="../{package.WHEEL}" download{known}>{text}</a>'
        return str(html).replace(PLACEHOLDER, link)

    def assignments_page(self, lessons: Sequence[Lesson]) -> str:
        by_number = {lesson.number: lesson for lesson in lessons}
        values = {"handouts": self.handouts, "lessons": by_number, "address": self._address}
        return render("assignments.md", **values)

    def _handout(self, name: str, source: bytes) -> Handout:
        handout = make_handout(parse_notebook(name, source))
        title = handout["cells"][0]["source"].partition("\n")[0].removeprefix("# ")
        return Handout(name, title, materials.LAST_LESSON[name], self._ready(handout))

    def _ready(self, notebook: Notebook) -> bytes:
        if self._address:
            code = _SET_UP.format(wheel=self._address + package.WHEEL, libraries=SMALL_LIBRARIES)
            cell = {"cell_type": "code", "id": "install-the-course", "metadata": {}, "source": code}
            notebook["cells"].insert(1, cell | {"execution_count": None, "outputs": []})
        return notebook_bytes(notebook)
