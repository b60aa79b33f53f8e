"""Rosters and marked sheets are written here for the designer, and read back as a check."""
