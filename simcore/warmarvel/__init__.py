"""WarMarvel is a skirmish game of dice pools on a grid."""
