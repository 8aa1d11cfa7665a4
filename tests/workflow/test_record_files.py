from dataclasses import asdict

from course_lib.workflow import versioned_json
from course_lib.workflow.gradebook.record_files import Record, RecordStore
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.grading.sandbox.messages import Limits
from tests.workflow.lms.courses import bare_course


def test_limits_that_were_stored_as_text_open_as_numbers(tmp_path):
    course = bare_course(tmp_path)
    text = "Limits(seconds=2.5, memory=2147483648, disk=536870912, files=10000, threads=64)"
    saved = asdict(Record("s1", SubmissionStatus.GRADED, "", "")) | {"limits_hit": text}
    versioned_json.save(course.records("ps1") / "students/s1.json", 1, saved)
    records = RecordStore(course, "ps1")
    record = records.get("s1")
    assert record.limits_hit == asdict(Limits(seconds=2.5))
    records.save(record)
    assert records.get("s1") == record
