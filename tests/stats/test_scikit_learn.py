"""The models keep scikit-learn's conventions, but for the differences in docs/library.md."""

import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import course_lib as cl

DIFFERENCES = {
    "check_fit1d": "A flat X is one column.",
    "check_supervised_y_2d": "A one-column y is taken without a warning.",
    "check_dtype_object": "A cell that is no number is a ValueError that names its row.",
    "check_estimators_empty_data_messages": "An empty X is refused in other words.",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        cl.Linear(),
        cl.Ridge(1),
        cl.Polynomial(2),
        cl.RegressionTree(4),
        cl.Bagging(cl.RegressionTree(4), 3),
        cl.Average([cl.Linear(), cl.Ridge(1)]),
        cl.Prepared(cl.Linear()),
    ],
    ids=repr,
)
def test_the_estimator_checks_pass(model):
    results = check_estimator(model, on_fail=None)
    assert len(results) > 40
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    assert failed <= set(DIFFERENCES)


def test_prepared_gives_named_columns_in_a_pipeline():
    X = pd.DataFrame({"area": [50, None, 70], "type": ["flat", "flat", "barn"]}, index=[7, 8, 9])
    pipeline = make_pipeline(cl.Prepared(cl.Ridge(1)), LinearRegression())
    pipeline.set_output(transform="pandas").fit(X, [1, 2, 3])
    expected = pd.DataFrame({"area": [50.0, 60, 70], "type=barn": [0.0, 0, 1]}, index=X.index)
    pd.testing.assert_frame_equal(pipeline[0].transform(X), expected)
