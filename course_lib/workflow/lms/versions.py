"""Which of a student's two submissions is the newer. Downloads can be given in any order."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from course_lib.workflow.course.folder import TIMESTAMP_FILE
from course_lib.workflow.course.roster import Origin, Sender

# Copying and unpacking date files afresh, in any order, so close dates show nothing.
_CLEARLY_EARLIER = timedelta(hours=1)


def folder_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            digest.update(bytes(path.relative_to(folder)) + b"\0")
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def why_older(sent: Sender, folder: Path, filed: Sender, home: Path, history: Path) -> str | None:
    """The best evidence that the files in `folder` came before those in `home`, if they did."""
    if sent.attachment and filed.attachment and sent.attachment != filed.attachment:
        is_older = int(sent.attachment) < int(filed.attachment)
        return "Canvas numbered it earlier" if is_older else None
    sent_at, filed_at = _timestamp(folder), _timestamp(home)
    if sent_at and filed_at and sent_at != filed_at:
        return f"its {TIMESTAMP_FILE} is earlier" if sent_at < filed_at else None
    if sent.digest in filed.seen or sent.digest in map(folder_digest, history.glob("*")):
        return "it was filed before, and replaced"
    if sent.origin == filed.origin and sent.dated and filed.dated:
        gap = datetime.fromisoformat(filed.dated) - datetime.fromisoformat(sent.dated)
        if gap > _CLEARLY_EARLIER:
            return "its files are dated earlier"
    return None


def updated(filed: Sender | None, sent: Sender, moved_to: str = "") -> Sender:
    """What is known of a student once `sent` stands. Their earlier files went to `moved_to`."""
    if filed is None:
        return sent
    if sent.origin == Origin.MOODLE:  # Only its worksheet tells of lateness.
        sent = replace(sent, late=filed.late, status=filed.status, is_draft=filed.is_draft)
    if sent.digest == filed.digest:
        sent = replace(sent, dated=min(filed.dated, sent.dated))
    # Work that comes by another route keeps what the LMS has said about its sender.
    knows_less = sent.origin in (Origin.PLAIN, Origin.CANVAS_ANONYMOUS)
    keeps = knows_less and filed.origin not in (sent.origin, Origin.PLAIN)
    return replace(
        filed if keeps else sent,
        seen=sorted({*filed.seen, filed.digest, sent.digest} - {""}),
        replaced=filed.replaced if filed.late else moved_to or filed.replaced,
    )


def _timestamp(folder: Path) -> datetime | None:
    try:
        text = (folder / TIMESTAMP_FILE).read_text(encoding="utf-8-sig")
        time = datetime.fromisoformat(text.strip().removesuffix("UTC").strip())
    except (OSError, ValueError):
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
