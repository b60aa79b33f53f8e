"""War Games is played with combat dials, facing and inches on an open table."""
