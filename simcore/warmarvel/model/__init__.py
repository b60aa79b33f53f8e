"""The model has what is printed, and the rules that need no battle in play."""
