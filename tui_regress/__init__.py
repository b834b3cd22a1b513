"""See and handle a linear regression in any terminal."""
