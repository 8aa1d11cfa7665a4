"""Runs a lesson's own code, without its drawing, so that editing the lesson can fail a test."""

import sys
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

import course_lib as cl
from course_lib.workflow import materials
from tests.lessons.statements import needed_for

_DISPLAYS = ("plot_", "drag", "draw_", "legend_", "show", "source", "lesson")


def run(lesson, wanted="", /, *, seed=0, **given):
    """The names of a lesson (a number or a path), after the code that `wanted` depends on.

    `wanted` is names between spaces; without any, the whole lesson runs. Seed 0 is the lesson as
    written, and any other changes all its random draws. `given` values replace the lesson's own.
    """
    path = _notebooks()[lesson] if isinstance(lesson, int) else lesson
    names = _Names(given | {"plt": _Pyplot(), "print": _Blank()})
    names.pin("cl", _Library(names, seed))
    with reseeded(seed):
        for statement in needed_for(path, wanted.split(), given):
            if not statement.sets or statement.sets - {*names.pinned}:
                exec(statement.code, names)
    return Result(names)


def reruns(lesson, wanted, seeds, /, **given):
    """One run for each of this many seeds. The first is the lesson as written."""
    return [run(lesson, wanted, seed=seed, **given) for seed in range(seeds)]


@contextmanager
def reseeded(seed):
    """Inside, every seed given to `default_rng`, by a lesson or the library, means another."""
    original = np.random.default_rng

    def default_rng(own=None, **keyword):
        own = keyword.get("seed", own)
        is_fixed = isinstance(own, int | np.integer | list | tuple)
        return original([*np.ravel(own).tolist(), seed] if is_fixed and seed else own)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.random, "default_rng", default_rng)
        yield


class Result:
    """A lesson's names, as attributes.

    An explorer with a slider `n` is `explore_n`: call it with a setting for the local names of its
    drawing function, and its `caption`. `explore_n.values` is what the slider offers.
    """

    def __init__(self, names):
        vars(self).update(names)
        self._history = names.history

    def every(self, name):
        """Each value that the name was given, as by the turns of a loop."""
        return self._history[name]


class _Names(dict):
    def __init__(self, pinned):
        super().__init__(pinned)
        self.pinned, self.history = {*pinned}, defaultdict(list)

    def pin(self, name, value):
        self[name] = value
        self.pinned.add(name)

    def __setitem__(self, name, value):
        if name not in self.pinned:
            super().__setitem__(name, value)
            self.history[name].append(value)


class _Blank:
    """Stands in for a figure or an axes, and accepts anything."""

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args, **options):
        return self


class _Pyplot(_Blank):
    def __init__(self):
        self.rcParams = {}

    def subplots(self, nrows=1, ncols=1, **options):
        return _Blank(), np.full((nrows, ncols), _Blank()).squeeze()[()]


class _Library:
    """`course_lib`, with nothing displayed."""

    def __init__(self, names, seed):
        self._names, self._seed = names, seed

    def __getattr__(self, name):
        return _Blank() if name.startswith(_DISPLAYS) else getattr(cl, name)

    def explore(self, draw, alt, *, panels=1, start=None, **sliders):
        axes = _Pyplot().subplots(1, panels)[1]
        opening = {name: next(iter(values)) for name, values in sliders.items()} | (start or {})
        for name, values in sliders.items():

            def frame(**setting):
                with reseeded(self._seed):
                    return _locals_of(draw, axes, **opening | setting)

            frame.values = list(values)
            self._names[f"explore_{name}"] = frame


def _locals_of(function, *args, **options):
    frames, profiler = [], sys.getprofile()

    def keep_the_first_frame(frame, event, argument):
        frames.append(frame)
        sys.setprofile(profiler)

    sys.setprofile(keep_the_first_frame)
    caption = function(*args, **options)
    return SimpleNamespace(**{"caption": caption, **frames[0].f_locals})


@cache
def _notebooks():
    return {int(path.name[:2]): path for path in materials.lesson_notebooks()}
