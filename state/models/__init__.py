"""Embedding models and cross-encoders: loaded by sentence-transformers, compiled once, run without PyTorch."""
