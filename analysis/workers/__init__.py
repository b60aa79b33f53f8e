"""Battles are played here, in this process, in others or on a cluster."""
