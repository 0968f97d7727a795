"""What a widget shows and a file stores."""
