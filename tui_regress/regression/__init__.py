"""From a model request to a fitted model and its results. Nothing here knows about the app's state."""
