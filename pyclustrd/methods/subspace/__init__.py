"""Reduced and factorial k-means."""
