"""An assignment's questions: each cell that carries points, with what leads up to it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from course_lib.workflow.notebook import cells
from course_lib.workflow.notebook.cells import Cell, Notebook
from course_lib.workflow.notebook.regions import Region, as_shown
from course_lib.workflow.wording import task_label

# Fenced code is matched too, so that a comment in it is passed over.
_HEADING = re.compile(r"(?ms)^```.*?^```|^#{2,6} +(?P<title>[^\n]+?)(?: \([\d.]+ point[^)]*\))? *$")
_RUBRIC = re.compile(r"^[#*_ ]*Rubric(?:[.:*_]+|$)", re.IGNORECASE | re.MULTILINE)
_MODEL_ANSWER = re.compile(r"\A[#*_ ]*Model answer[.:*_]*", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    notebook: str
    name: str
    label: str  # The name, with the notebook's if the assignment has several.
    max_points: float
    text: str  # The Markdown since the last heading or the last question, as students see it.
    model_answer: str
    rubric: str
    title: str = ""  # That heading, if the question has one of its own.
    given: str = ""  # What a written answer's own cell holds around the solution.
    by_hand: bool = True
    answered_in_code: bool = False
    commented_cells: tuple[str, ...] = ()  # nbgrader keeps a comment on an answer, not its test.

    @property
    def in_full(self) -> str:
        return _paragraphs(self.title, self.text, self.given)


def questions_in(notebooks: Mapping[str, Notebook]) -> Iterator[Question]:
    """`notebooks` are an assignment's sources or hand-outs, by name."""
    for notebook, content in notebooks.items():
        every = content["cells"]
        graded = [position for position, cell in enumerate(every) if cells.has_points(cell)]
        for previous, position in zip([-1, *graded], graded, strict=False):
            cell, lead_up = every[position], every[previous + 1 : position + 1]
            # Answers after the last question may have comments too.
            reach = every[previous + 1 :] if position == graded[-1] else lead_up
            commented = (c for c in reach if cells.is_answer(c) or cells.is_by_hand(c))
            prose = (c for c in lead_up if c["cell_type"] == "markdown" and not cells.is_answer(c))
            title, text = _from_last_heading("\n\n".join(as_shown(c["source"]) for c in prose))
            schemes = (Region.MARK_SCHEME.split(c["source"])[1] for c in reversed(lead_up))
            model_answer, rubric = solution_of(cell)
            has_given = cells.is_written(cell) and Region.SOLUTION.is_in(cell["source"])
            name = str(cells.grade_id(cell))
            yield Question(
                notebook=notebook,
                name=name,
                label=task_label(notebook, name, len(notebooks) > 1),
                max_points=cells.points(cell),
                text=text,
                model_answer=model_answer,
                rubric=_paragraphs(rubric, *schemes),
                title=title,
                given=as_shown(cell["source"]) if has_given else "",
                by_hand=cells.is_by_hand(cell),
                answered_in_code=cell["cell_type"] == "code",
                commented_cells=tuple(str(cells.grade_id(c)) for c in commented),
            )


def solution_of(cell: Cell) -> tuple[str, str]:
    """The model answer in a source's cell, and the rubric that follows it."""
    text, _ = Region.MARK_SCHEME.split(cell["source"])
    if Region.SOLUTION.is_in(text) or not cells.is_answer(cell):
        _, text = Region.SOLUTION.split(text)
    model_answer, *rubric = _RUBRIC.split(text.strip(), maxsplit=1)
    return _MODEL_ANSWER.sub("", model_answer).strip(), _paragraphs(*rubric)


def _from_last_heading(text: str) -> tuple[str, str]:
    """
    >>> _from_last_heading("## Part A\\n### Task 1 (2 points)\\nFit it.\\n```\\n## code\\n```")
    ('Task 1', 'Fit it.\\n```\\n## code\\n```')
    """
    headings = [found for found in _HEADING.finditer(text) if found["title"]]
    if not headings:
        return "", text.strip()
    return headings[-1]["title"], text[headings[-1].end() :].strip()


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
