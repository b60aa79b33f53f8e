"""These modules are the rules. Each heading of docs/wargames.md names the ones that implement it."""
