"""However the cells are shuffled, copied and stripped, the same notebook is rebuilt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.workflow.assignment.source import load_assignment
from course_lib.workflow.course import snapshot as files
from course_lib.workflow.course.snapshot import Files, read_files
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.grading.intake.choosing_files import take_in
from course_lib.workflow.grading.intake.reading import Unreadable
from tests.workflow.grading.classroom import RIGHT, SOURCE, Paper, hand_in, make_course

IDS = [cell.id for cell in SOURCE.cells]
GIVEN = [each for each in IDS if each.removeprefix("id-") not in RIGHT]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "code", "total", "x = 1"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["nbgrader", "grade_id", "id", "a.png"]), inner, max_size=2
        )
    ),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("intake"))


@pytest.fixture(scope="module")
def rebuilt(course):
    assignment = load_assignment(course, "ps1")

    def rebuilt(paper):
        work = take_in(assignment, Files({"ps1.ipynb": bytes(paper)}))
        return [(cell.slot and cell.slot.name, cell.source) for cell in work.notebooks["ps1"]]

    return rebuilt


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    order=st.permutations(range(len(IDS))),
    pasted=st.sets(st.sampled_from([each for each in IDS if each.startswith("id-")]), max_size=3),
    deleted=st.sets(st.sampled_from(GIVEN), max_size=3),
)
def test_shuffling_pasting_and_deleting_change_nothing(rebuilt, order, pasted, deleted):
    paper = Paper()
    paper.cells[:] = [paper.cells[position] for position in order]
    for name in sorted(deleted):
        paper.delete(name)
    for name in sorted(pasted - deleted):
        paper.paste(name)
    assert rebuilt(paper) == rebuilt(Paper())


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    blank=st.sets(st.sampled_from(list(RIGHT))),
    lost=st.sampled_from([["metadata"], ["metadata", "id"]]),
)
def test_without_metadata_each_answer_still_finds_its_place(rebuilt, blank, lost):
    answers = {name: text for name, text in RIGHT.items() if name not in blank}
    assert rebuilt(Paper(answers=answers).without(*lost)) == rebuilt(Paper(answers=answers))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    name=st.sampled_from(IDS),
    key=st.sampled_from(["cell_type", "source", "metadata", "id", "attachments", "outputs"]),
    value=JSON,
)
def test_nonsense_in_one_cell_never_loses_a_test(rebuilt, name, key, value):
    tests = {cell for cell in rebuilt(Paper()) if str(cell[0]).startswith("check")}
    assert tests <= set(rebuilt(Paper().change(name, **{key: value})))


def test_past_the_size_limit_data_is_left_out_and_a_notebook_is_refused(course, monkeypatch):
    assignment = load_assignment(course, "ps1")
    folder = hand_in(course, "a", {"a.csv": bytes(20_000), "ps1.ipynb": Paper()})
    monkeypatch.setattr(files, "MOST_BYTES", 20_000)
    assert "a.csv" in take_in(assignment, read_files(course, folder)).attention[0]
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(Unreadable) as problem:
        take_in(assignment, read_files(course, folder))
    assert problem.value.status is SubmissionStatus.TOO_LARGE
