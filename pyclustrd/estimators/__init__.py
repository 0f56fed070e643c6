"""The scikit-learn estimators: the best optimum that can be found quickly, with 0-based labels."""
