import matplotlib.pyplot as plt
import numpy as np
import pytest

import course_lib as cl

WAVE = cl.Population(np.sin, 0.3, (0, 6))
X, Y = WAVE.sample(20)


@pytest.fixture(autouse=True)
def closed():
    yield
    plt.close("all")


def test_a_wild_fit_does_not_stretch_the_axis():
    ax = cl.plot_rows(X, Y)
    before = ax.get_ylim()
    cl.plot_fit(cl.Polynomial(17).fit(X, Y), WAVE.x_range, ax)
    assert ax.get_ylim() == before
    assert np.ptp(ax.lines[0].get_ydata()) > 100


def test_an_error_curve_is_drawn_against_degree_and_a_wild_model_leaves_the_picture():
    curve = cl.error_curve([cl.Polynomial(d) for d in range(1, 16)], X, Y, cl.LeaveOneOut())
    ax = curve.plot()
    assert ax.get_xlabel() == "degree"
    assert [line.get_color() for line in ax.lines] == [cl.colors.TRAIN, cl.colors.VALIDATION]
    np.testing.assert_array_equal(ax.lines[1].get_xydata().T, [range(1, 16), curve.cv_mse])
    assert curve.cv_mse[0] < ax.get_ylim()[1] < curve.cv_mse[-1]


def test_unlike_models_are_named():
    ax = cl.error_curve([cl.Linear(), cl.Polynomial(3)], X, Y, cl.KFold(4)).plot()
    assert "Polynomial" in ax.get_xticklabels()[1].get_text()


class Mine:
    def fit(self, X, y):
        self.mean = np.mean(y)

    def predict(self, X):
        return np.full(len(X), self.mean)


@pytest.mark.parametrize(
    ("models", "axis", "ticks"),
    [
        ([Mine(), cl.Linear()], "", ["Mine()", "Linear()"]),
        ([cl.Prepared(Mine())], "", ["Prepared(model=Mine())"]),
        ([cl.RegressionTree(2), cl.RegressionTree(None)], "max depth", ["2", "None"]),
        ([cl.Prepared(cl.Ridge(p)) for p in (0.1, 1e6)], "penalty", ["0.1", "1e+06"]),
        (
            [cl.Ridge(1), cl.Ridge(2, standardize=True)],
            "",
            ["Ridge(penalty=1)", "Ridge(penalty=2, standardize=True)"],
        ),
    ],
)
def test_models_are_labelled_by_all_that_tells_them_apart(models, axis, ticks):
    for result in (cl.error_curve(models, X, Y, 3), cl.decompose(models, WAVE, 10, repeats=2)):
        ax = result.plot()
        assert (ax.get_xlabel(), [tick.get_text() for tick in ax.get_xticklabels()]) == (
            axis,
            ticks,
        )


def test_the_stacked_parts_reach_the_total():
    parts = cl.decompose([cl.Polynomial(1), cl.Polynomial(3)], WAVE, n=30, repeats=20)
    tops = [bar.get_y() + bar.get_height() for bar in parts.plot().containers[-1]]
    np.testing.assert_allclose(tops, parts.total)


def test_splits_show_each_row_held_out_once():
    strips = cl.plot_splits(cl.KFold(3, shuffle=False), 6).collections[0].get_array()
    np.testing.assert_array_equal(strips == 2, np.repeat(np.eye(3, dtype=bool), 2, axis=1))
