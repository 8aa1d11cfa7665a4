"""Lesson 04: right answers written another way, and the prose's claims over many seeds."""

import numpy as np

import course_lib as cl
from course_lib.teaching.judging import check
from course_lib.teaching.lessons.l04 import RAZOR, RMSE_USING
from tests.lessons.harness import reruns, run


def rmse_using(columns, train, held_out):
    coef = np.linalg.lstsq(train[columns].assign(one=1), train.mpg)[0]
    return ((held_out[columns].assign(one=1) @ coef - held_out.mpg) ** 2).mean() ** 0.5


def razor(parameters, errors, tolerance):
    ranked = sorted(zip(parameters, errors, strict=True))
    return next(count for count, error in ranked if error - min(errors) <= tolerance)


OTHER_ANSWERS = {
    "rmse_using": rmse_using,
    "razor": razor,
    "keep": {"wholesaler": "d", "baker": "b"},
}


def test_degree_six_is_typically_close_to_degree_four_and_bad_twice_as_often():
    four, five, six = run(4, "rmse").every("rmse")
    assert abs(np.median(six) - np.median(four)) < 0.35
    assert np.mean(six > 4) > max(2 * np.mean(four > 4), np.mean(five > 4))


def test_the_step_to_a_line_gains_little_and_the_next_gains_much():
    lessons = reruns(4, "held_out_rmse", 100)
    baseline, line, parabola = np.array(
        [[lesson.held_out_rmse(degree) for lesson in lessons] for degree in (0, 1, 2)]
    )
    assert np.mean((baseline - line < 0.5) & (line - parabola > 0.5)) >= 0.9
    assert line.min() > 3.5  # poor for every grower


def test_forty_dice_nearly_halve_training_error_and_nearly_double_held_out_error():
    for lesson in reruns(4, "errors_with_dice", 2):
        none, five, forty = (
            np.mean([lesson.errors_with_dice(count) for _ in range(50)], axis=0)
            for count in (0, 5, 40)
        )
        training, held_out = forty / none
        assert 0.5 < training < 0.6 and 1.7 < held_out < 2
        assert five[1] < 1.1 * none[1]


def test_the_razor_keeps_weight_and_year_although_horsepower_predicts():
    lessons = reruns(4, "explore_tolerance", 30, cars=run(4, "cars").cars)
    for lesson in lessons:
        assert lesson.measurements[: lesson.explore_tolerance().kept] == ["weight", "year"]
        assert lesson.cars_rmse(["horsepower"]) < 0.75 * lesson.baseline
    assert np.mean([each.explore_tolerance(tolerance=0.1).kept == 2 for each in lessons]) >= 0.9
    kept = [lessons[0].explore_tolerance(tolerance=t).kept for t in (0, 0.02, 0.1, 0.5, 0.75)]
    assert kept == [3, 2, 2, 2, 1]


def test_small_effects_add_up():
    for seed in range(10):
        lesson = run(4, "y_hat", rng=np.random.default_rng(seed))
        training, held_out = np.split(lesson.y, 2)
        full, less_one, ten = (cl.rmse(held_out, each) for each in lesson.every("y_hat"))
        baseline = cl.rmse(held_out, training.mean())
        assert abs(full - 1) < 0.06 and abs(baseline - 1.5) < 0.1
        assert less_one - full < 0.04
        assert ten - full > (baseline - full) / 2


def test_the_razor_meets_models_that_are_equally_simple():
    def one_error_for_each_count(parameters, errors, tolerance):
        error_of = dict(zip(parameters, errors, strict=True))
        return min(count for count in error_of if error_of[count] <= min(errors) + tolerance)

    assert "should give 3." in check(RAZOR, one_error_for_each_count).message


def test_using_only_the_first_column_gets_an_example():
    def answer(columns, train, held_out):
        return RMSE_USING.reference(columns[:1], train, held_out)

    assert "should give 5." in check(RMSE_USING, answer).message
