"""The engine: dice, rules and tactics over many battles at once, in NumPy and the standard library."""
