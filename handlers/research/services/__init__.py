"""Clients for the scholarly services. Each module has `search` or `look_up`, over one `Client`."""
