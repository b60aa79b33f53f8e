"""War Games for the analysis: its armies, catalogues and settings as users write them, and its results in words."""
