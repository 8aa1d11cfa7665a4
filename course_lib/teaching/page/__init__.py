"""What the website runs in a learner's browser, with NumPy alone. `requests` is the way in."""

# The course's libraries that a page does not have.
ABSENT = {
    "IPython": "IPython",
    "matplotlib": "matplotlib",
    "pandas": "pandas",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
}
