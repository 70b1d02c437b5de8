"""Phases 0 to 2: the databases, the search strings and the candidates."""
