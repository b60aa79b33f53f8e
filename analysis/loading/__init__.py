"""These modules turn what a user names, such as rosters, tactics and a scenario, into a matchup."""
