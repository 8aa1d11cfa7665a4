"""Write the public edition of each assignment to assignments/source/, or of those named.

python tools/assignments.py [NAME ...]
"""

import sys

import nbformat

from course_lib.teaching.assignments import assignment_names
from course_lib.workflow import materials
from course_lib.workflow.course.editions import public_edition
from course_lib.workflow.notebook.files import read_notebook

for name in sys.argv[1:] or assignment_names():
    path = materials.ASSIGNMENT_SOURCES / name / f"{name}.ipynb"
    edition = public_edition(name, read_notebook(path) if path.exists() else None)
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.from_dict(edition), path)
