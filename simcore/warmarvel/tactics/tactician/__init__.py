"""The tactician is the default tactic. Start at `choose`."""
