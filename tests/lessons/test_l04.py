"""Lesson 04: right answers written another way, and the prose's claims over many seeds."""

import numpy as np

import course_lib as cl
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
    lesson = run(4, "typical bad")
    typical, bad = (
        dict(zip(lesson.every("degree"), lesson.every(name), strict=True))
        for name in ("typical", "bad")
    )
    assert abs(typical[6] - typical[4]) < 0.35
    assert bad[6] > 2 * bad[4]


def test_the_step_to_a_line_gains_little_and_the_next_gains_much():
    lessons = reruns(4, "held_out_rmse", 100)
    baseline, line, parabola = np.array(
        [[lesson.held_out_rmse(degree) for lesson in lessons] for degree in (0, 1, 2)]
    )
    assert np.mean((baseline - line < 0.5) & (line - parabola > 0.5)) >= 0.9


def test_forty_dice_nearly_halve_training_error_and_nearly_double_held_out_error():
    errors = np.concatenate([lesson.fifty_splits for lesson in reruns(4, "fifty_splits", 2)])
    training, held_out = (errors[..., -1] / errors[..., 0]).T
    assert (training < 1).all() and (held_out > 1).all()
    assert 0.5 < training.mean() < 0.6 and 1.7 < held_out.mean() < 2


def test_the_razor_keeps_weight_and_year_although_horsepower_predicts():
    for lesson in reruns(4, "explore_tolerance error", 40, cars=run(4, "cars").cars):
        assert lesson.measurements[: lesson.explore_tolerance().kept] == ["weight", "year"]
        assert lesson.error < 0.75 * lesson.cars["mpg"].std(ddof=0)


def test_small_effects_add_up():
    for lesson in reruns(4, "predicted", 15):
        predictions = lesson.every("predicted")
        held_out = lesson.y[-len(predictions[0]) :]
        full, less_one, ten, baseline = (cl.rmse(held_out, each) for each in predictions)
        assert less_one - full < 0.04
        assert ten - full > (baseline - full) / 2
