"""A step fitted outside the folds is named in graded feedback, as it is in a lesson."""

from html import unescape

import nbformat

from course_lib.teaching.leakage import LEAKS
from course_lib.workflow.course.folder import CourseFolder
from tests.workflow.grading.classroom import Paper, grade, labelled

SETUP = """from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
select = SelectKBest(f_regression, k=3)"""
CHECK = """from course_lib import Task
task = Task("predicted", points=2, example=lambda f: 1, gives=1)
### BEGIN HIDDEN TESTS
@task.hidden
def _(student_id):
    from course_lib.teaching.leakage import LEAKS, out_of_fold

    def reference(X, y, folds):
        from sklearn.linear_model import Ridge
        predicted = np.zeros(len(y))
        for train, test in folds:
            kept = np.argsort(-abs(np.corrcoef(y[train], X[train].T)[0, 1:]))[:3]
            predicted[test] = Ridge().fit(X[train][:, kept], y[train]).predict(X[test][:, kept])
        return predicted

    def probe(answer, rng):
        X, y = rng.normal(size=(60, 60)), rng.normal(size=60)
        return out_of_fold(answer, X, y, list(cl.KFold(3).split(X)), rng)

    return cl.Exercise(
        name="predicted", reference=reference, probe=probe, findings=LEAKS, section=""
    )
### END HIDDEN TESTS
task.check()"""
HEAD = "def predicted(X, y, folds):\n    return cross_val_predict"
SOUND = HEAD + "(make_pipeline(select, Ridge()), X, y, cv=folds)"
LEAKY = HEAD + "(Ridge(), select.fit_transform(X, y), y, cv=folds)"


def test_the_grader_names_the_step(tmp_path):
    cell = nbformat.v4.new_code_cell
    source = nbformat.v4.new_notebook()
    source.cells = [
        cell("STUDENT_ID = 'your-id'"),
        labelled(cell(SETUP), "setup"),
        labelled(cell(f"### BEGIN SOLUTION\n{SOUND}\n### END SOLUTION"), "answer", solution=True),
        labelled(cell(CHECK), "check", points=2),
    ]
    (tmp_path / "source/ps1").mkdir(parents=True)
    nbformat.write(source, tmp_path / "source/ps1/ps1.ipynb")
    work = {
        student: {"ps1.ipynb": Paper(source, {"answer": answer})}
        for student, answer in {"sound": SOUND, "leaky": LEAKY}.items()
    }
    results = grade(CourseFolder.open(tmp_path), work)
    assert (results["sound"].score, results["leaky"].score) == (2, 0)
    assert results["leaky"].tasks[0].mistake == "selector_outside"
    assert LEAKS["selector_outside"] in unescape(results["leaky"].feedback.read_text())
