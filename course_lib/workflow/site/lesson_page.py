"""A lesson as it reads on a page."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from course_lib.teaching import lessons
from course_lib.teaching.display.listings import worked_solution
from course_lib.teaching.page import variables
from course_lib.workflow.errors import CourseError
from course_lib.workflow.site import live, render
from course_lib.workflow.site.article import Article, make_article
from course_lib.workflow.site.contents import Lesson
from course_lib.workflow.site.running import run_lesson


def lesson_article(lesson: Lesson, scratch: Path, has_python: bool = True) -> Article:
    """Run the lesson and write it up. For a worker process."""
    cells = run_lesson(lesson.source, scratch)
    marked = _mark_exercises(cells, lesson.number)
    packed = {cell["name"]: cell["variables"] for cell in marked if not cell["needs"]}
    if not has_python:
        packed = {}
    file = f"variables/{lesson.number:02d}.pickle"
    path, content = live.archive(f"lesson-{lesson.number:02d}", {file: variables.to_file(packed)})
    html = render("lesson.html", lesson=lesson, cells=cells, live=packed, archive=path, file=file)
    article = make_article(lesson, html)
    return replace(article, live=tuple(packed), archives={path: content} if packed else {})


def _mark_exercises(cells: list[dict[str, Any]], lesson_number: int) -> list[dict[str, Any]]:
    """Gives the exercises' cells, in the lesson's order."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    for exercise in lessons.content(lesson_number).EXERCISES:
        call = f'lesson.check("{exercise.name}")'
        checks = [cell for cell in code if call in cell["source"]]
        if not checks:
            raise CourseError(f"Lesson {lesson_number:02d} has no cell with `{call}`.")
        # An earlier check of the same name is a demonstration, and keeps its verdict.
        checks[-1].update(
            name=exercise.name,
            blank=checks[-1]["source"].replace(call, "").strip(),
            needs=live.library_needed(exercise),
            hints=exercise.hints,
            solution=worked_solution(exercise),
        )
    return [cell for cell in code if "solution" in cell]
