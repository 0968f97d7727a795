"""The leaderboard widget. Its JavaScript and CSS are in static/."""
