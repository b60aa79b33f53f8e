"""These arrays and caches hold battles in play. Every shortcut that makes the rules fast is here."""
