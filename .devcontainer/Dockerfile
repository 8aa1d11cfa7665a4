FROM python:3.13
# Not an editable install: the sandbox cannot read code in a folder shared from Windows or macOS.
RUN --mount=target=/source pip install --no-cache-dir -c /source/constraints.txt /source
WORKDIR /courses
CMD ["bash"]
