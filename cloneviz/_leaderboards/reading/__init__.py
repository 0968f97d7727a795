"""From a file as someone saved it to `Scores`: bytes, then rows, then cells, then scores."""
