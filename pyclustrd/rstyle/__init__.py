"""The R-named functions: R's arguments, result names and 1-based labels, and R's answer for R's seed."""
