import numpy as np
import pytest

from course_lib.stats.splits import KFold
from course_lib.stats.validation.folds import Folds


@pytest.mark.parametrize("n", [4, 5, 12, 15])
@pytest.mark.parametrize("cv", [KFold(4, shuffle=False), KFold(4, seed=3)])
def test_the_quick_cut_gives_the_splitters_own_test_sets(cv, n):
    y = np.zeros(n)
    drawn = [test.tolist() for _, test in Folds.draw(cv, y, y, None)]
    assert drawn == [test.tolist() for test in cv.test_sets(n, y, None)]
