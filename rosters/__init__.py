"""The bundled rosters."""
