"""War Games: combat dials, facing and inches on an open table."""
