"""Reading a table from a file, a pipe or memory."""
