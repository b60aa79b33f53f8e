"""Each heading of docs/warmarvel.md names the file that has its rules."""
