"""Verdicts for people and programs: a terminal table, JSON, and one self-contained HTML page."""
