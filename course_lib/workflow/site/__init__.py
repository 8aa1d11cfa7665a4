"""The course as a static website that works offline. `build.build_site` is the way in."""

from course_lib.teaching.display.notices import inline_html
from course_lib.workflow.html import renderer

render = renderer(__name__, inline_html=inline_html)
