"""The engine holds battles in play as arrays, and skips the work that a block does not need."""
