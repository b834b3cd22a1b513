"""The 3D page's scenes, projected by the user's camera into pictures."""
