"""`course exam`, read from the pages that it writes."""

import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from course_lib.teaching import practice
from course_lib.teaching.practice.question import PracticeQuestion
from course_lib.workflow import versioned_json
from course_lib.workflow.errors import CourseError
from course_lib.workflow.exam.papers import read_lessons
from tests.cli.running import course
from tests.teaching.practice.test_every_family import SOLVERS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    source = tmp_path / "course" / "source" / "a1"
    source.mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(), source / "a1.ipynb")
    monkeypatch.chdir(tmp_path / "course")
    Path("private_seed.txt").write_text("12345")


def select(path, selector):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser").select(selector)


def asked(out):
    papers = sorted(Path(out).glob("papers/*"))
    sections = [section for paper in papers for section in select(paper, "section")]
    return [section.get_text(" ").split(maxsplit=2)[2] for section in sections]


def files(out):
    found = filter(Path.is_file, Path(out).rglob("*"))
    return {path.relative_to(out): path.read_bytes() for path in found if path.suffix != ".lock"}


def as_printed(section):
    story, ask = section.select_one("p").text, section.strong.text
    table = {line.th.text: [cell.text for cell in line("td")] for line in section("tr")}
    options = [option("span")[1].text for option in section.select(".option")]
    return PracticeQuestion(story, ask, 0, [], [], table, options)


def test_each_key_answers_its_own_paper_and_the_paper_gives_nothing_away():
    course("exam", "final", "--questions", 60)
    (exam,) = versioned_json.load(Path("records/exams.json"), 1)["exams"]
    for letter, recorded in zip("AB", exam["papers"], strict=True):
        paper = Path(f"final/papers/paper-{letter}.html")
        key = [each.text for each in select(f"final/keys/key-{letter}.html", "td strong")]
        working = select(f"final/keys/working-{letter}.html", ".note strong")
        questions = map(as_printed, select(paper, "section"))
        solved = [
            question.label(SOLVERS[each["family"]](question))
            for question, each in zip(questions, recorded, strict=True)
        ]
        assert key == solved
        assert [each.text for each in working] == [f"The answer is {each}." for each in key]
        text = select(paper, "html")[0].text
        assert not [each for each in recorded if each["working"][0] in text]
        assert {each["lesson"] for each in recorded} == set(practice.numbers())


def test_only_the_chosen_lessons_are_asked_in_equal_shares():
    course("exam", "quiz", "--lessons", "2-3,09", "--versions", 1)
    lessons = [cell.text for cell in select("quiz/keys/key-A.html", "td:nth-child(2)")]
    assert lessons == ["02", "02", "03", "03", "09", "09"]


def test_no_question_is_in_two_versions_or_in_two_exams_in_a_row():
    last = []
    for name in ("first", "resit", "next/first"):
        course("exam", name, "--lessons", 6, "--versions", 8)
        assert len({*last, *asked(name)}) == len(last) + 48
        last = asked(name)


def test_an_exam_follows_from_the_seed_and_can_be_printed_again(tmp_path, monkeypatch):
    for name, seed in [("twin", "12345"), ("other", "12346")]:
        (shutil.copytree(Path.cwd(), tmp_path / name) / "private_seed.txt").write_text(seed)
    course("exam", "mid")
    first = files("mid")
    course("exam", "final")
    assert "drawn before" in course("exam", Path("mid").resolve())
    shutil.rmtree("mid")
    course("exam", "mid")
    assert files("mid") == first
    for name, is_same in [("twin", True), ("other", False)]:
        monkeypatch.chdir(tmp_path / name)
        course("exam", "mid")
        assert (files("mid") == first) == is_same


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mid", "--lessons", "2"], "from another exam"),
        (["source/a1"], "course's own files"),
        (["records"], "course's own files"),
        (["private_seed.txt"], "is a file"),
    ],
)
def test_nothing_is_overwritten_and_a_refused_exam_is_not_recorded(arguments, cause):
    course("exam", "mid", "--lessons", 1)
    before = files(".")
    with pytest.raises(CourseError, match=cause):
        course("exam", *arguments)
    assert files(".") == before


def test_asking_for_more_than_a_lesson_has_is_refused():
    with pytest.raises(CourseError, match="Lesson 06 has too few"):
        course("exam", "big", "--lessons", 6, "--versions", 8, "--questions", 60)
    assert not Path("big").exists()


@pytest.mark.parametrize("text", ["", "0", "99", "6-1", "1-999", "one", "1.5", "-3"])
def test_a_list_of_lessons_that_makes_no_sense_is_refused(text):
    with pytest.raises(CourseError, match="such as 1-6,9"):
        read_lessons(text)
