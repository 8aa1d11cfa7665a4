"""Where grades are kept: all of the SQL, the grader's records, and the one way to read both."""
