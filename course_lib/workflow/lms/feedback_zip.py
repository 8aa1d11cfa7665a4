"""The zip of feedback pages. A page's name in it decides whom the LMS shows it to."""

import io
import zipfile
from collections import defaultdict
from pathlib import Path

from course_lib.workflow.course.groups import Group, groups_of
from course_lib.workflow.course.roster import GroupMember, Origin, Roster
from course_lib.workflow.files import safe_name
from course_lib.workflow.gradebook.results import AssignmentResults, SubmissionStatus
from course_lib.workflow.lms.names import FEEDBACK_PAGE


def feedback_zip(results: AssignmentResults, roster: Roster) -> tuple[bytes, list[str]]:
    """The zip, and those whose page it cannot carry."""
    senders = roster.registers[results.assignment].senders
    for_lms = any(sender.origin != Origin.PLAIN for sender in senders.values())
    groups = groups_of(roster, results.assignment)
    outdated = {who for group in groups for who in group.submissions.keys() - group.standing}
    names: dict[str, dict[str, str]] = defaultdict(dict)  # By submission, then by reader.
    for student in (each.student for each in results.students if each.student not in outdated):
        in_lms = senders[student].feedback_name if student in senders else ""
        names[student][student] = in_lms if for_lms else f"{student}/{FEEDBACK_PAGE}"
    for group in groups:
        for member in group.members:
            if len(work := group.work_of(member)) == 1 and _needs_a_copy(group, member, work[0]):
                name = _name_for(member, group.submissions[work[0]].origin, for_lms)
                names[work[0]][f"{member} (send them the page of {work[0]})"] = name

    pages: dict[str, Path] = {}
    left_out = []
    for result in results.students:
        if result.feedback is not None and result.status is not SubmissionStatus.NOT_GRADED:
            for reader, name in names[result.student].items():
                if name and name not in pages:
                    pages[name] = result.feedback
                else:
                    left_out.append(reader)
    return _zipped(pages), left_out


def _needs_a_copy(group: Group, member: GroupMember, work: str) -> bool:
    """An LMS that knows the group gives every member the page. Moodle then reads each number in
    the zip as a group's, so a copy under a member's number could reach another team."""
    lms_shares = work in group.named and group.submissions[work].origin != Origin.PLAIN
    return not lms_shares and group.own.get(member) != work


def _name_for(member: GroupMember, origin: str, for_lms: bool) -> str:
    if not for_lms:
        return f"{safe_name(next(iter(member.logins), str(member)))}/{FEEDBACK_PAGE}"
    if origin != Origin.MOODLE or not member.participant:
        return ""  # Canvas attaches a page only to a file that the student has sent.
    name = safe_name(member.name.replace("_", " ") or "Participant").replace("_", " ")
    return f"{name}_{member.participant}_assignsubmission_file/{FEEDBACK_PAGE}"


def _zipped(files: dict[str, Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in files.items():
            archive.write(path, name)
    return content.getvalue()
