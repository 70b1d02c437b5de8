"""The tables that name every handler, route and kind of product."""
