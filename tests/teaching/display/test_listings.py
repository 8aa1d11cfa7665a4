import course_lib as cl
from course_lib.teaching.display import listings


def halve(
    x: float,
    times: int = 1,
) -> float:
    """Half of x.

    More than a learner needs.
    """
    # a comment stays
    return x / 2**times


def test_source_shows_a_function_as_a_learner_would_type_it(monkeypatch):
    shown = []
    monkeypatch.setattr(listings, "show_code", shown.append)
    cl.source(halve)
    body = "    # a comment stays\n    return x / 2**times"
    assert shown == [f'def halve(x, times=1):\n    """Half of x."""\n{body}']
