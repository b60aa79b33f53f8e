"""How War Games' figures are written down, for picking and editing them."""

from .parse.catalogue import open_catalogue
from .parse.figures import FigureForm

__all__ = ["FigureForm", "open_catalogue"]
