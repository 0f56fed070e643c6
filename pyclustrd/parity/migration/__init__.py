"""`pyclustrd migrate`: from a script in R to a pytest project that checks each of its calls."""
