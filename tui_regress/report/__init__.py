"""Results as text, Markdown, JSON, CSV and scripts."""
