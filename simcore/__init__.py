"""The engine plays many battles at once, in NumPy alone. To add a game, start at `simcore.contract`."""
