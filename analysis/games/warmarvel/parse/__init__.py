"""These modules read what a designer writes for this game."""
