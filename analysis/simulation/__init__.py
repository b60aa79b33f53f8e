"""What the questions share: their options, the playing of many matchups, and the counting of results."""
