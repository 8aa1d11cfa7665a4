import io
import re

from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont

from course_lib.workflow import materials
from course_lib.workflow.html.markdown import trusted_markdown
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.site.assets import static_files


def test_the_font_has_every_sign_in_the_lessons_maths():
    cells = [cell for path in materials.lesson_notebooks() for cell in read_notebook(path)["cells"]]
    html = "".join(trusted_markdown(c["source"]) for c in cells if c["cell_type"] == "markdown")
    formulas = "".join(re.findall(r"(?s)<math.*?</math>", html))
    signs = set(BeautifulSoup(formulas, "html.parser").get_text())
    font = TTFont(io.BytesIO(static_files()["static/maths.woff"]))
    assert "MATH" in font
    assert "∑" in signs
    assert {sign for sign in signs if ord(sign) not in font.getBestCmap()} == set()
