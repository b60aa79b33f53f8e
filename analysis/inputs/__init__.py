"""Reading what users write, and saying what is wrong with it. Knows no game."""
