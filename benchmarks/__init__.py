"""Times the port beside R, drclust and scikit-learn. Run `make benchmark`."""
