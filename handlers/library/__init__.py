"""The library: documents that can be searched and asked."""
