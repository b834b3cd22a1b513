"""One module for each page, whose `PAINTERS` has a painter for each kind of pane on it; and what pages share."""
