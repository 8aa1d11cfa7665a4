import numpy as np
import pytest
from sklearn import model_selection
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_lib as cl
from course_lib.stats.estimator import describe

rng = np.random.default_rng(0)
x = rng.uniform(-2, 2, 40)
y = x**2 + rng.normal(0, 0.3, 40)
MSE = "neg_mean_squared_error"


class HandWrittenLine:
    def fit(self, x, y):
        self.coef = np.polyfit(x, y, 1)

    def predict(self, x):
        return np.polyval(self.coef, x)


@pytest.mark.parametrize("model", [cl.Linear(), cl.Ridge(1), cl.Polynomial(2)], ids=repr)
def test_predicting_before_fitting_says_what_to_do(model):
    for unfitted in (model, cl.fresh_copy(clone(model).fit(x, y))):
        with pytest.raises(ValueError, match=r"not been fitted yet. Call .fit"):
            unfitted.predict(x)


def test_nested_settings():
    model = cl.Autoregression(2).set_params(model__degree=3, model=cl.Polynomial(1))
    assert model.get_params()["model__degree"] == 3
    assert repr(model) == "Autoregression(memory=2, model=Polynomial(degree=3))"
    with pytest.raises(ValueError, match="no setting 'lags'"):
        model.set_params(lags=1)


def test_names_are_the_same_on_every_run():
    assert describe(HandWrittenLine()) == "HandWrittenLine()"
    assert repr(cl.Polynomial(np.int64(2))) == "Polynomial(degree=2)"


@pytest.mark.parametrize(
    "model",
    [HandWrittenLine(), LinearRegression(), make_pipeline(StandardScaler(), cl.Linear())],
    ids=describe,
)
def test_foreign_models_work_here_and_are_left_unfitted(model):
    before = set(vars(model))
    result = cl.cross_validate(model, x, y)
    assert result.method == "refit"
    assert result.predictions == pytest.approx(cl.cross_validate(cl.Linear(), x, y).predictions)
    assert set(vars(model)) == before


@pytest.mark.parametrize(
    "cv", [cl.HoldOut(), cl.KFold(4), cl.LeaveOneOut(), cl.RollingOrigin(step=5)], ids=repr
)
def test_our_models_and_splitters_work_in_scikit_learn(cv):
    scores = model_selection.cross_val_score(cl.Polynomial(2), x[:, None], y, cv=cv, scoring=MSE)
    assert -scores == pytest.approx(cl.cross_validate(cl.Polynomial(2), x, y, cv).fold_mse)


def test_grid_search_over_a_pipeline_with_groups():
    search = model_selection.GridSearchCV(
        make_pipeline(StandardScaler(), cl.Polynomial(1)),
        {"polynomial__degree": [0, 1, 2]},
        cv=cl.GroupKFold(4),
    ).fit(x[:, None], y, groups=np.arange(40) // 5)
    assert search.best_params_ == {"polynomial__degree": 2}
    assert search.predict(x[:, None]) == pytest.approx(cl.Polynomial(2).fit(x, y).predict(x))


def test_a_model_that_predicts_wrongly_is_named():
    class OneNumber(HandWrittenLine):
        def predict(self, x):
            return 0.0

    with pytest.raises(ValueError, match=r"OneNumber.predict has 1 value for 4 rows"):
        cl.cross_validate(OneNumber(), x, y)
