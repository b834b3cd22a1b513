"""Lessons: reading their files, and judging what a student has done."""
