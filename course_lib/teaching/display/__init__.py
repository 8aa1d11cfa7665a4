"""All that a lesson shows: figures, explorers, votes, quizzes, notices and listings."""
