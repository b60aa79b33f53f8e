"""Names that a page, a terminal, a plot or a spreadsheet might act on, and one too long for any of them."""

MARKUP = ["<img src=x>", "[red]", "$x^$", "=1+1", "_a :smile:"]
AWKWARD = [*MARKUP, "Ünï 龍 " + "W" * 90]
