"""One file a question: a function and its result."""
