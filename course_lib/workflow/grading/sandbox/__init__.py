"""Running students' code where it can do no harm.

`server` forks each student's process from an interpreter that has only imported libraries. That
process locks itself in (`confinement`, `system_calls`) and runs cells (`answering`, `shell`,
`given_names`). `grader_side` and `watchdog` watch it. `messages` is all that passes between them.
"""
