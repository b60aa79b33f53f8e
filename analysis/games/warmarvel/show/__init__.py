"""These modules put this game's rosters, odds and battles into words and pictures."""
