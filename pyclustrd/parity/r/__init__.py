"""Running R: finding it, the worker process, and the values that pass to and from it."""
