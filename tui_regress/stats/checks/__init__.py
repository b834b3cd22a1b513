"""Tests behind the findings. Each asks for both significance and an effect large enough to matter."""
