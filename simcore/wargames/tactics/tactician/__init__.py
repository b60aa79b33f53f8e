"""The default tactic."""
