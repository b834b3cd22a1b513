"""The functions that a formula can call. `table.py` lists them."""
