"""The models on plain arrays: update steps, starts and search."""
