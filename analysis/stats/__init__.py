"""Intervals, ratings and equilibria. They know no game."""
