"""Whose file is whose, from the names that Canvas and Moodle give them."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from course_lib.workflow.course.roster import Origin, Sender, fold
from course_lib.workflow.lms.archive import Member

FEEDBACK_PAGE = "feedback.html"
_UNDATED = 1980  # The first year that a zip can give, and what it gives for no date.

_CANVAS_FILE = r"_(?:(?P<attachment>[1-9][0-9]{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(
    rf"(?P<prefix>(?P<name>)(?P<late>LATE_)?anon_(?P<key>[A-Za-z0-9]{{5}})){_CANVAS_FILE}"
)
_CANVAS = re.compile(
    rf"(?P<prefix>(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<key>[1-9][0-9]{{0,19}})){_CANVAS_FILE}"
)
_COPY_SUFFIX = re.compile(r"(-\d|-[-0-9a-f]{36}| ?\(\d+\))$")
_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)_(?P<key>[0-9]{1,20})_assignsubmission_(?P<plugin>[a-z0-9]+))"
    r"(?:_(?P<file>.*))?"
)


@dataclass(frozen=True)
class Claim:
    """A file and who sent it. The member's path is now the one inside their submission."""

    sender: Sender
    member: Member
    folder: tuple[str, ...] = ()  # Where in the download the LMS's name was found.


@dataclass(frozen=True)
class Sorting:
    claims: list[Claim]
    strays: list[Member]

    def by_sender(self) -> list[tuple[Sender, list[Member]]]:
        claims = defaultdict(list)
        for claim in self.claims:
            claims[claim.sender.origin, claim.sender.key].append(claim)
        return [(_sender(own), [claim.member for claim in own]) for own in claims.values()]


def sort_by_lms_names(members: list[Member], assignment: str) -> Sorting | None:
    """The files by sender, or None if they are not named as an LMS names them."""
    moodle = _sort(members, _moodle_claim)
    if moodle.claims:
        return _without_blind_name(moodle)
    canvas = _sort(members, _canvas_claim)
    return canvas if _is_canvas(canvas, assignment) else None


def _sort(members: list[Member], read: Callable[[Member, int], Claim | None]) -> Sorting:
    sorting = Sorting([], [])
    for member in members:
        claims = (read(member, depth) for depth in range(len(member.path)))
        if claim := next(filter(None, claims), None):
            sorting.claims.append(claim)
        else:
            sorting.strays.append(member)
    return sorting


def _moodle_claim(member: Member, depth: int) -> Claim | None:
    part, below = member.path[depth], member.path[depth + 1 :]
    match = _MOODLE.fullmatch(part)
    if not match or not (match["file"] or below):
        return None
    if match["file"]:
        feedback, member = f"{match['prefix']}_{FEEDBACK_PAGE}", member.at(match["file"], *below)
    else:
        feedback, member = f"{part}/{FEEDBACK_PAGE}", member.at(*below)
    return Claim(Sender(Origin.MOODLE, match["key"], match["name"], feedback_name=feedback), member)


def _without_blind_name(sorting: Sorting) -> Sorting:
    """Under blind marking everyone has one name: "Participant", in the site's language."""
    senders = {claim.sender.key: claim.sender.name for claim in sorting.claims}
    names = set(senders.values())
    if names != {"Participant"} and (len(names) > 1 or len(senders) < 3):
        return sorting
    claims = [replace(claim, sender=replace(claim.sender, name="")) for claim in sorting.claims]
    return replace(sorting, claims=claims)


def _canvas_claim(member: Member, depth: int) -> Claim | None:
    part = member.path[depth]
    match = _CANVAS_ANONYMOUS.fullmatch(part) or _CANVAS.fullmatch(part)
    if not match:
        return None
    # Canvas takes the first two numbers for the user and the file, and needs both.
    prefix = f"student{match['prefix']}" if match["name"].isdigit() else match["prefix"]
    attachment = match["attachment"] or ""
    sender = Sender(
        Origin.CANVAS if match.re is _CANVAS else Origin.CANVAS_ANONYMOUS,
        match["key"],
        match["name"],
        late=bool(match["late"]),
        attachment=attachment,
        feedback_name=f"{prefix}_{attachment}_{FEEDBACK_PAGE}" if attachment else "",
    )
    inside = member.at(match["file"] or match["entry"], *member.path[depth + 1 :])
    return Claim(sender, inside, member.path[:depth])


def _is_canvas(sorting: Sorting, assignment: str) -> bool:
    """Names such as hw_1_2_ann.ipynb and hw_1_2_bo.ipynb fit the pattern, but are two people's."""
    names, files = defaultdict(set), defaultdict(set)
    for claim in sorting.claims:
        sender, stem = claim.sender, PurePosixPath(claim.member.path[0]).stem
        names[sender.key].add((claim.folder, sender.name))
        if claim.member.is_work:
            files[sender.key, sender.attachment].add(_COPY_SUFFIX.sub("", stem))
    return (
        len(sorting.claims) > sum(stray.is_work for stray in sorting.strays)
        and all(len(found) == 1 for found in names.values())
        and all(len(found) == 1 for found in files.values())
        and not all(fold(claim.sender.name) == fold(assignment) for claim in sorting.claims)
    )


def _sender(claims: list[Claim]) -> Sender:
    """The description that came with the notebook, which is where its feedback belongs."""
    best = max(
        claims, key=lambda c: (c.member.is_notebook, c.member.is_zip, int(c.sender.attachment or 0))
    )
    dated = max(claim.member.dated for claim in claims)
    return replace(
        best.sender,
        late=any(claim.sender.late for claim in claims),
        dated=dated.isoformat(timespec="seconds") if dated.year > _UNDATED else "",
    )
