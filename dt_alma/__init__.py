"""Teach a logical reasoner which inference to make next."""

__version__ = "0.1.0"
