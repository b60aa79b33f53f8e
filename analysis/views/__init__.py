"""Draw a document for a terminal, a notebook or a page. Views know no question."""
