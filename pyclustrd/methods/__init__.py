"""The methods, each with its R-named function and its estimator."""
