"""What Moodle's worksheet says of a row besides its grade. All of it is in the site's language."""

import re
from collections import Counter
from collections.abc import Iterable

from course_lib.workflow.course.roster import fold

_NO = {
    *("no", "nein", "non", "nao", "nee", "nej", "nei", "nie", "ne", "ei", "nem", "nu", "hayır"),
    *("нет", "ні", "не", "οχι", "לא", "لا", "いいえ", "否", "아니오", "아니요", "tidak", "khong"),
}
_SUBMITTED = "Submitted for grading"


def is_no(answers: Iterable[str]) -> bool:
    return any(fold(answer) in _NO for answer in answers)


def lateness(status: str) -> str:
    """The part that gives a span of time. A part with a year in it is an extension's date.

    >>> lateness("Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät - Bewertet")
    '2 Tage 3 Stunden zu spät'
    >>> lateness("Submitted for grading - Extension granted until: 4 January 2027, 9:00 AM")
    ''
    """
    spans = (part for part in _parts(status)[1:] if re.search(r"\d", part))
    return next((part for part in spans if not re.search(r"\d{4}", part)), "")


def unsubmitted(statuses: Iterable[str]) -> set[str]:
    """Of the statuses of rows that have files, those that do not begin as submitted work's does."""
    states = [(status, _parts(status)[0]) for status in statuses if status]
    tally = Counter(state for _, state in states)
    is_english = any(re.match("Submitted|Draft|Reopened|No submission", state) for state in tally)
    usual = _SUBMITTED if is_english else max(tally, key=tally.__getitem__, default="")
    return {status for status, state in states if state != usual}


def _parts(status: str) -> list[str]:
    return [part.strip(" -") for part in status.split(" - ")]
