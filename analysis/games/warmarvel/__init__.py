"""This package reads WarMarvel's rosters and settings as users write them, and puts its results into words."""
