"""A lesson as it reads on a page, where no code can run."""

from pathlib import Path
from typing import Any

from course_lib.teaching import lessons
from course_lib.teaching.display.listings import solution_code
from course_lib.workflow.errors import CourseError
from course_lib.workflow.site import render
from course_lib.workflow.site.article import Article, make_article
from course_lib.workflow.site.contents import Lesson
from course_lib.workflow.site.running import run_lesson


def lesson_article(lesson: Lesson, scratch: Path) -> Article:
    """Run the lesson and write it up. For a worker process."""
    cells = run_lesson(lesson.source, scratch)
    _mark_exercises(cells, lesson.number)
    return make_article(lesson, render("lesson.html", lesson=lesson, cells=cells))


def _mark_exercises(cells: list[dict[str, Any]], lesson_number: int) -> None:
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    for exercise in lessons.content(lesson_number).EXERCISES:
        call = f'lesson.check("{exercise.name}")'
        checks = [cell for cell in code if call in cell["source"]]
        if not checks:
            raise CourseError(f"Lesson {lesson_number:02d} has no cell with `{call}`.")
        # An earlier check of the same name is a demonstration, and keeps its verdict.
        checks[-1].update(hints=exercise.hints, solution=solution_code(exercise))
