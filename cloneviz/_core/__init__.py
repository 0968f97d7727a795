"""What every part needs: checked input, the result type, files, progress and the limits."""
