"""What each page shows, in the data's units, and where its panes go. Nothing here draws."""
