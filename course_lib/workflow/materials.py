"""Where the installed course keeps its lessons, assignment sources and manual."""

from pathlib import Path

from course_lib.workflow.notebook.files import notebooks_in

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
ROOT = _PACKAGE / "materials" if (_PACKAGE / "materials").is_dir() else _PACKAGE.parent

LESSONS = ROOT / "notebooks"
ASSIGNMENT_SOURCES = ROOT / "assignments" / "source"
# By release, the sources behind hand-outs that learners may still hold. They are never edited.
EARLIER_SOURCES = ROOT / "assignments" / "earlier"
DOCS = ROOT / "docs"

# The last lesson that each assignment needs.
LAST_LESSON = {
    "a1_fit_and_prediction": 2,
    "a2_overfitting": 6,
    "a3_cross_validation": 9,
    "a4_honest_evaluation": 12,
    "a5_time_series": 13,
    "a6_trees_and_ensembles": 15,
    "a7_capstone": 17,
    "a8_at_work": 22,
}


def lesson_notebooks() -> list[Path]:
    return sorted(LESSONS.glob("[0-9][0-9]_*.ipynb"))


def assignment_notebooks() -> list[Path]:
    return [
        path for folder in sorted(ASSIGNMENT_SOURCES.glob("[!.]*")) for path in notebooks_in(folder)
    ]


def pictures_in_docs() -> list[Path]:
    kinds = (".png", ".svg", ".jpg", ".gif", ".webp")
    return sorted(file for file in DOCS.rglob("*") if file.suffix in kinds)
