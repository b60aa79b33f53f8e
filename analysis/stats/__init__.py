"""These modules give intervals, ratings, equilibria and models of scores. They know no game."""
