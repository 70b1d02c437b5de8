"""Embedders, cross-encoders and the verifier of answers: downloaded and compiled once, run without PyTorch."""

preparing: list[str] = []
"""The models that this process is getting ready. Every command reads it, so nothing is imported here."""
