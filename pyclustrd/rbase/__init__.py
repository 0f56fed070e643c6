"""What base R provides: the random stream, scaling, Hartigan-Wong k-means and rotations."""
