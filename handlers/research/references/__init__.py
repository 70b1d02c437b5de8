"""References in a citation style, and as BibTeX."""
