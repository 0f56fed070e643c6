"""Borges Soares's thesis (2020) recomputed: its analyses, its published tables, and a page of both."""
