from course_lib.workflow import materials
from course_lib.workflow.site import contents


def test_a_guide_that_nobody_listed_gets_a_place(tmp_path, monkeypatch):
    (tmp_path / "aardvark.md").write_text("# On `aardvarks`\n")
    (tmp_path / "install.md").write_text("# Installing\n")
    monkeypatch.setattr(materials, "DOCS", tmp_path)
    first, *_, last = contents.guides(reference="# Reference")
    assert (first.title, first.group) == ("Installing", "Get going")
    assert (last.path, last.title) == ("docs/aardvark.html", "On aardvarks")
    assert last.group in contents.SHELVES


def test_every_lesson_gives_the_front_page_its_name_question_and_length():
    for lesson in contents.lessons():
        assert lesson.name
        assert "?" in lesson.question
        assert 20 <= int(lesson.minutes) <= 60
