"""What every layer needs: errors, progress, safe text and number formats."""
