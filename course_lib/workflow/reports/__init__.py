"""What students and instructors are told of the grades."""
