"""Other rules, to set beside local voting."""
