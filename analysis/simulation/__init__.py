"""The questions share all of this: their options, the playing of matchups, and the counting and wording of results."""
