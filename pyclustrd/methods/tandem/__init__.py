"""Tandem analysis: principal components first, then a clustering of their scores."""
