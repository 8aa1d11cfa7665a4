"""A program or a script that follows the manual of release 0.1.0 keeps working."""

import ast
import inspect
import pkgutil
import re

import numpy as np
import pytest

import course_lib as cl
from tests.cli.running import course
from tests.stored.archive import unpack

PAGES = ["architecture", "data", "library", "own-data", "trees", "writing-exercises"]
OPTIONS = {
    "start": "--no-browser",
    "check": "",
    "progress": "",
    "init": "--sample-class",
    "release": "",
    "grade": "--csv --jobs --timeout --memory --force --scheduler --no-isolation",
    "mark": "--markers --question --overwrite",
    "export": "--gradebook --out --column --out-of",
    "report": "",
    "totals": "--out",
    "site": "",
}
NAMES = {
    "course_lib": """
        Autoregression Average Bagging Exercise GroupKFold HoldOut KFold LeaveOneOut Linear Mistake
        Polynomial Population Prepared RankWarning RegressionTree Ridge RollingOrigin SameAsToday
        Task adjusted_r2 colors compare cross_validate data_path decompose draw_regions draw_tree
        error_curve explore fresh_copy lag_table legend_above lesson load mae mse
        nested_cross_validate plot_errors plot_fit plot_rows plot_splits plot_truth r2 read_table
        residuals rmse rss show source""",
    "course_lib.data.variants": "variant_rng",
    "course_lib.stats.ensembles": "bootstrap_samples",
    "course_lib.stats.estimator": "Estimator",
    "course_lib.stats.identities": "leave_one_out_residuals",
    "course_lib.stats.inputs": "as_training_data",
    "course_lib.stats.refit": "refit_loop",
    "course_lib.teaching": "draw_regions draw_tree",
    "course_lib.teaching.judging": "check",
    "course_lib.teaching.own_data": """
        account_for blocks_of cautions check_settings cut_to_size interval plot_predictions
        plot_scores rmse_in_words rounded splits_in_time summarise""",
    "course_lib.teaching.plain": "part same",
}
CALLS = """
    adjusted_r2(y, y_hat, k)
    Linear(intercept=True)
    Polynomial(degree=2)
    Ridge(penalty=1, intercept=True, standardize=False)
    HoldOut(test_fraction=0.3, seed=0, stratify=False)
    KFold(k=10, shuffle=True, seed=0)
    GroupKFold(k=5, seed=0)
    RollingOrigin(min_train=None, horizon=1, step=1, window=None)
    cross_validate(model, X, y, cv=cv, groups=groups, shortcut=False)
    error_curve(models, X, y, cv=cv, groups=groups, shortcut=False)
    nested_cross_validate(models, X, y, outer=cv, inner=cv, standard_errors=0)
    compare(a, b, X, y, cv=cv, level=0.95)
    decompose(models, population, n=30, repeats=500, seed=0)
    Autoregression(memory=2, model=None, trend=False, season=None, harmonics=None, jumps=())
    RegressionTree(max_depth=None, min_leaf=1, leaf="constant")
    Average(models, weights="learnt", cv=cv)
    draw_tree(tree, ax=ax, max_depth=5)
    draw_regions(tree, X, y, ax=ax)
    read_table(path, encoding=_, sheet=_, separator=_, header_line=_, names=_, skip_lines=_)
    read_table(path, pad_short_rows=_, keep_totals=_, decimal=_, date_order=_, missing=_, text=_)
    Exercise(name=_, reference=_, section=_, properties=_, forbids=_, tolerance=_)
    Mistake(implementation, message, credit=0.5)
    Task(name, points=2, form=float)
"""
ATTRIBUTES = {
    "cl.Ridge(1).fit(x, y)": "intercept_ coef_ predict score fit_chunks",
    "cl.cross_validate(line, x, y)": "mse rmse mae r2 fold_mse standard_error method predictions",
    "cl.error_curve([line], x, y)": """
        models train_mse cv_mse standard_error results best simplest_within plot""",
    "cl.nested_cross_validate([line], x, y)": "mse rmse mae r2 fold_mse chosen",
    "cl.compare(line, tree, x, y)": "difference differences standard_error interval winner",
    "cl.decompose([line], world, n=9, repeats=5)": """
        bias_squared variance noise total plot x truth average_fit bias_squared_at variance_at""",
    "world": "sample grid truth true_mse",
    "tree.fit(x, y)": "depth_ n_leaves_ rules leaf_of",
    "tree.fit(x, y).root_": "question column threshold categories mean n_rows is_leaf children",
    "cl.Bagging(tree, n_models=3).fit(x, y)": "models_ oob_predictions_ oob_rows_ oob_mse_",
    "cl.Average([line, tree]).fit(x, y)": "models_ weights_",
    "cl.Prepared(line).fit(x, y)": "model_ feature_names_ transform",
}


@pytest.mark.parametrize("page", PAGES)
def test_its_examples_run(page, tmp_path, monkeypatch, blank_figures):
    monkeypatch.chdir(unpack("manual", tmp_path))
    text = (tmp_path / f"{page}.md").read_text("utf-8")
    names = {"__name__": "__main__"}
    for example in re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        exec(example, names)
    assert names["cl"] is cl


@pytest.mark.parametrize("command", OPTIONS)
def test_its_commands_take_their_options(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    uncoloured = re.sub(r"\x1b\[[\d;]*m", "", course(command, "--help"))
    assert set(re.findall(r"--[\w-]+", uncoloured)) >= {"--help", *OPTIONS[command].split()}


@pytest.mark.parametrize("module", NAMES)
def test_its_names_can_be_imported(module):
    home = pkgutil.resolve_name(module)
    assert [name for name in NAMES[module].split() if not hasattr(home, name)] == []


@pytest.mark.parametrize("shown", [line.strip() for line in CALLS.strip().splitlines()])
def test_its_calls_fit_the_signatures(shown):
    call = ast.parse(shown, mode="eval").body
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    bound = inspect.signature(getattr(cl, call.func.id)).bind(*call.args, **keywords)
    assert keywords.keys() <= bound.arguments.keys()


@pytest.mark.parametrize("result", ATTRIBUTES)
def test_its_results_have_their_attributes(result):
    world = cl.Population(np.sin, noise_sd=0.3, x_range=(0, 6))
    x, y = world.sample(30)
    names = {"world": world, "x": x, "y": y, "line": cl.Linear(), "tree": cl.RegressionTree(2)}
    value = eval(result, names | {"cl": cl})
    assert [name for name in ATTRIBUTES[result].split() if not hasattr(value, name)] == []
