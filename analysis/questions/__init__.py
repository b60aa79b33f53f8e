"""Each module or package here is one command: a function of the same name, and its result."""
