"""These modules read what users write, and say what is wrong with it. They know no game."""
