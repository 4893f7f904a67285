"""Consensus and test models. All the statistics are those of the `condorcet` command."""

from .command import CondorcetWarning, InputError, call
from .crowd import DawidSkene, GeneralCondorcet, fit_predict, fit_predict_proba
from .results import Comparison, Fit, compare, fit

__all__ = [
    "Comparison",
    "CondorcetWarning",
    "DawidSkene",
    "Fit",
    "GeneralCondorcet",
    "InputError",
    "call",
    "compare",
    "fit",
    "fit_predict",
    "fit_predict_proba",
]
