"""WarMarvel for the analysis: its rosters, odds and battles in words."""
