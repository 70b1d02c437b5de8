"""Each operation is defined once, as a function from a request to a result. Every door goes through here."""

from .access.delegation import on_behalf
from .registry import OPERATIONS, explained, function_of, models_of, perform, register

__all__ = ["OPERATIONS", "explained", "function_of", "models_of", "perform"]

register(on_behalf)
