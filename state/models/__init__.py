"""Embedding models and cross-encoders: loaded by sentence-transformers, compiled once, run without PyTorch."""

preparing: list[str] = []
"""The models that this process is getting ready. Every command reads it, so nothing is imported here."""
