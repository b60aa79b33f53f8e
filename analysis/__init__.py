"""Is it a fair fight? A balance analyzer for tabletop skirmish games."""
