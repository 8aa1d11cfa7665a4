"""A lag table that looks further ahead than its splitter would train on the future."""

import numpy as np
import pandas as pd
import pytest

import course_lib as cl

SERIES = np.random.default_rng(0).normal(size=(60, 2)).cumsum(axis=0)


@pytest.mark.parametrize("memory", [1, 2, 5])
@pytest.mark.parametrize("series", [SERIES[:, 0], SERIES[:, 0].round()], ids=["distinct", "ties"])
def test_the_splitter_must_look_as_far_ahead_as_the_table(series, memory):
    X, y = cl.lag_table(series, memory, horizon=3)
    for horizon in (1, 2):
        with pytest.raises(ValueError, match=r"RollingOrigin\(horizon=3\)"):
            cl.cross_validate(cl.Linear(), X, y, cl.RollingOrigin(horizon=horizon))
    for horizon in (3, 4):
        assert cl.cross_validate(cl.Linear(), X, y, cl.RollingOrigin(horizon=horizon)).mse > 0


def test_several_series_in_a_sliced_frame_are_recognised():
    X, y = cl.lag_table(SERIES, memory=2, horizon=4)
    with pytest.raises(ValueError, match="horizon=4"):
        cl.error_curve([cl.Linear()], pd.DataFrame(X[5:]), y[5:, 1], cl.RollingOrigin())


def test_inner_splits_are_checked_too():
    X, y = cl.lag_table(SERIES[:, 0], memory=2, horizon=3)
    outer, inner = cl.RollingOrigin(horizon=3), cl.RollingOrigin()
    with pytest.raises(ValueError, match="horizon=3"):
        cl.nested_cross_validate([cl.Linear()], X, y, outer, inner)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (np.arange(40), np.arange(40) + 3),
        (np.c_[SERIES[:-7, 0], np.arange(53)], SERIES[7:, 0]),
        cl.lag_table(SERIES[:, 0], memory=3),
    ],
    ids=["a count", "last week beside other columns", "one step"],
)
def test_other_tables_are_let_through(X, y):
    assert np.isfinite(cl.cross_validate(cl.Linear(), X, y, cl.RollingOrigin()).mse)
