"""How War Games' figures are written down, for picking and editing them."""

from .catalogues import open_catalogue
from .figures import FigureForm

__all__ = ["FigureForm", "open_catalogue"]
