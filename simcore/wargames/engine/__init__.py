"""The arrays and caches that hold battles in play."""
