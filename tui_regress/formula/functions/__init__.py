"""The functions that a formula can call.

To add one, write its `Function` in the file of its family, and list it in `table.py`.
"""
