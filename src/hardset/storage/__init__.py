"""Reading and writing: users' files, tables, workbooks, hashes, and outputs that arrive whole."""
