import pandas as pd

from course_lib.stats.trees import RegressionTree

HOUSES = pd.DataFrame({"town": list("abccdd"), "area": [50, 50, 40, 80, 40, 80]})
TREE = RegressionTree().fit(HOUSES, [900, 900, 100, 200, 100, 200])


def test_rules_name_columns_and_categories():
    assert TREE.rules().splitlines() == [
        "if town in {a, b}:",
        "    predict 900  (2 rows)",
        "else:",
        "    if area <= 60:",
        "        predict 100  (2 rows)",
        "    else:",
        "        predict 200  (2 rows)",
    ]


def test_rules_can_stop_early():
    assert TREE.rules(max_depth=1).endswith("else:\n    ... 2 leaves  (4 rows)")


def test_nodes_can_be_walked():
    leaf, split = TREE.root_.children
    assert (TREE.root_.categories, TREE.root_.threshold) == (["a", "b"], None)
    assert (split.column, split.threshold, split.categories, split.mean) == (1, 60, None, 150)
    assert (leaf.children, leaf.question, repr(leaf)) == ((), None, "Node(predict 900, 2 rows)")


def test_numbers_far_from_zero_keep_the_digits_that_matter():
    rules = RegressionTree().fit([1.7e9 + 1, 1.7e9 + 2], [1e6 + 0.25, 1e6 + 0.75]).rules()
    assert "x <= 1700000001.5:" in rules
    assert "predict 1000000.25  (1 row)" in rules
