"""What `course release` tells the author."""

from collections.abc import Iterator
from itertools import groupby

from course_lib.workflow.grading.release import Release
from course_lib.workflow.wording import some


def release_summary(done: Release) -> Iterator[str]:
    for task, mistakes in groupby(done.mistakes, lambda mistake: mistake.task):
        yield f"Known mistakes in “{task}”:"
        for each in mistakes:
            told = f"Never told apart from {each.taken_for}." if each.taken_for else each.message
            yield f"  {each.name} earns {each.points:g} of {each.max_points:g}. {told}"
        yield ""
    yield from (f"Allowed: {repeat}" for repeat in done.repeats)
    by_hand = f" ({done.points_by_hand:g} more are marked by hand)" if done.points_by_hand else ""
    if done.unproved:
        proved = f"{done.automatic_points - sum(done.unproved.values()):g}"
        yield f"The solution earns {proved} of {done.automatic_points:g} automatic points{by_hand}."
        yield (
            f"Not proved: {some(list(done.unproved))}. They fail on your copies of the files that "
            "students fill in, so grade a solved submission to try them."
        )
    else:
        yield f"The solution earns all {done.automatic_points:g} automatic points{by_hand}."
    other = "other " if done.repeats else ""
    yield f"The blank earns none, and holds no {other}solution or hidden test."
