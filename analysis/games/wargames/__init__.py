"""This package reads War Games' armies and settings as users write them, and puts its results into words."""
