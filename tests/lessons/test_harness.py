"""The harness gives what a plain run of the notebook would, from the code that a name needs."""

import nbformat
import numpy as np
import pytest

from tests.lessons.harness import reruns, run

CELLS = [
    "import matplotlib.pyplot as plt\nimport numpy as np\nimport course_lib as cl",
    "size = 3\nrng = np.random.default_rng(seed=7)\nfirst = rng.normal(size=size)",
    "def noise():\n    return scale * rng.normal()\nscale = 2\nsecond = noise()\nthird = noise()",
    "squares = []\nfig, panels = plt.subplots(1, size)",
    "for n, ax in enumerate(panels):\n    squares.append(n**2)\n    ax.plot(n)\nsquares[0] = 9",
    "x, y = cl.Population(np.sin, 1, (0, 1)).sample(5, seed=1)\ncl.show('Nothing')",
    "def draw(ax, k):\n    times = k * size\n    return 'Caption'\ncl.explore(draw, '', k=[4, 5])",
]


@pytest.fixture
def notebook(tmp_path):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    return tmp_path / "lesson.ipynb"


def test_a_name_gets_its_value_in_the_whole_notebook_and_nothing_else_runs(notebook):
    part = run(notebook, "third")
    assert part.third == run(notebook).third == 2 * np.random.default_rng(7).normal(size=5)[-1]
    assert not hasattr(part, "squares")


def test_changes_in_place_and_the_turns_of_a_loop_are_kept(notebook):
    lesson = run(notebook, "squares")
    assert (lesson.squares, lesson.every("n")) == ([9, 1, 4], [0, 1, 2])


def test_each_seed_changes_the_draws_of_lesson_and_library_repeatably(notebook):
    draws = [[(r.first[0], r.x[0]) for r in reruns(notebook, "first x", 3)] for _ in range(2)]
    assert draws[0] == draws[1]
    assert len(np.unique(draws)) == 6


def test_a_given_value_replaces_the_lessons(notebook):
    assert run(notebook, "squares", size=4).squares == [9, 1, 4, 9]


def test_an_explorer_gives_the_names_of_one_frame(notebook):
    explorer = run(notebook, "explore_k").explore_k
    assert (explorer().times, explorer(k=5).times, explorer().caption) == (12, 15, "Caption")
    assert explorer.values == [4, 5]


def test_a_name_that_the_lesson_has_lost_is_an_error(notebook):
    with pytest.raises(NameError, match="does not define fourth, rows"):
        run(notebook, "fourth", rows=3)
