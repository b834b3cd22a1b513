"""The kinds of standard errors. A new kind is one file here and one entry in `table.py`."""
