"""WarMarvel: dice pools on a grid."""
