"""For tests that look beneath the doors."""


def stores_of(desk):
    """Those that the desk's Python door uses, so that its models are loaded only once."""
    return desk.api._local.context(desk.api._open).stores
