"""The frozen state of the app, and the one answer to what the user has changed."""
