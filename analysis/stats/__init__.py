"""These modules give intervals, verdicts, ratings and equilibria. They know no game."""
