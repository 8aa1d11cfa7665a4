"""Which pages the site has, and where each stands in its navigation.

The site is laid out like the repository, so a link between two sources only changes its suffix.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from course_lib.workflow import materials
from course_lib.workflow.notebook.files import read_notebook

# Each part, by its first lesson.
PARTS = {
    0: "I · Fitting is not predicting",
    7: "II · Estimating prediction error",
    13: "III · Beyond one curve",
    18: "IV · Prediction at work",
}
# A guide that is not named here goes on the last shelf.
SHELVES = {
    "Get going": "install assignments learning",
    "Look it up": "glossary which-method scikit-learn data own-data library trees reference",
    "For instructors": (
        "teaching grading regrading lms marking nbgrader isolation writing-exercises teaching-notes"
    ),
    "About the project": "architecture speed",
}


@dataclass(frozen=True)
class Page:
    path: str  # within the site
    title: str
    group: str = ""  # its heading in the navigation, if it is listed there


@dataclass(frozen=True, kw_only=True)
class Lesson(Page):
    source: Path
    number: int
    question: str
    minutes: str

    @property
    def name(self) -> str:
        return self.title.partition(" · ")[2]

    @property
    def download(self) -> str:
        return f"notebooks/{self.source.name}"

    @property
    def slides(self) -> Page:
        return Page(f"present/{self.source.stem}.html", f"Presenting {self.title}")


@dataclass(frozen=True, kw_only=True)
class Guide(Page):
    markdown: str

    @property
    def is_teaching_note(self) -> bool:
        return self.path.startswith("docs/teaching-notes/")


def lessons() -> list[Lesson]:
    return [_lesson(source) for source in materials.lesson_notebooks()]


def guides(**made: str) -> list[Guide]:
    """The manual's pages and those `made` for the site, in the navigation's order."""
    texts = {
        source.relative_to(materials.DOCS).with_suffix("").as_posix(): source.read_text("utf-8")
        for source in sorted(materials.DOCS.rglob("*.md"))
        if ".ipynb_checkpoints" not in source.parts
    }
    texts |= made | {"teaching-notes": _list_of_notes(texts)}
    shelf_of = {name: shelf for shelf, names in SHELVES.items() for name in names.split()}
    for name in texts:
        shelf_of.setdefault(name, "" if name.startswith("teaching-notes/") else [*SHELVES][-1])
    return [
        Guide(f"docs/{name}.html", _title(texts[name]) or name, shelf, markdown=texts[name])
        for name, shelf in shelf_of.items()
        if name in texts
    ]


def _lesson(source: Path) -> Lesson:
    number = int(source.name[:2])
    opening = read_notebook(source)["cells"][0]["source"]
    return Lesson(
        f"notebooks/{source.stem}.html",
        _title(opening),
        PARTS[max(first for first in PARTS if first <= number)],
        source=source,
        number=number,
        question=_first(r"(?s)\*\*(.+?)\*\*", opening),
        minutes=_first(r"About (\d+) minutes", opening),
    )


def _list_of_notes(texts: dict[str, str]) -> str:
    notes = [name for name in texts if name.startswith("teaching-notes/")]
    return (
        "# Teaching notes\n\nEach lesson's aim, timing and usual misconceptions. They end with the "
        "quiz key, so no lesson links to them and search leaves them out.\n\n"
    ) + "".join(f"- [{_title(texts[name])}]({name}.md)\n" for name in notes)


def _title(markdown: str) -> str:
    return _first(r"(?m)^# (.+)$", markdown).replace("`", "")


def _first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""
