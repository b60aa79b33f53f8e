"""How WarMarvel's figures are written down, for picking and editing them."""

from .parse.roster import FigureForm, open_catalogue

__all__ = ["FigureForm", "open_catalogue"]
