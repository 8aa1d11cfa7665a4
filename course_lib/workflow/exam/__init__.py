"""`course exam`: printable papers from the practice families and the private seed."""
