"""What every layer needs: errors, progress, the cache, background jobs, safe text and number formats."""
