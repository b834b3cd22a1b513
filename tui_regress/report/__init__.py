"""Results as text, Markdown, JSON, CSV and scripts. A new kind of export is its writer and one entry in `kinds.py`."""
