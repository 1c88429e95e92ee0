"""Text analysis: from characters to integer arrays of stems."""

ANALYSIS_VERSION = 2
"""Raised whenever a word may get another stem, so that stored indexes can bring themselves up to date."""
