"""Theorem proving: a given-clause loop whose choice of clause may be hand-made or learned.

Only the modules under `learning` import torch.
"""
