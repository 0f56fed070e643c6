"""`assert_same`: any two values, compared leaf by leaf, with the usual cause of a difference."""
