"""Clustering and disjoint principal component analysis."""
