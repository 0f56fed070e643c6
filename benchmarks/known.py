"""For each real data set and method: the objective of R's default call, and the best known, to 7 digits.

R's are from clustrd 1.4.0 and biplotbootGUI 1.3 on R 4.5.3, with seed 1. The best known are from searches of
100 times the default effort. `python -m benchmarks known_values` computes both again, in about 8 minutes.
"""

KNOWN = {
    "iris": {"RKM": (69.44418, 69.44418), "FKM": (6.50748, 6.50748), "CDPCA": (454.4844, 454.5086)},
    "wine": {"RKM": (584.3072, 584.3072), "FKM": (36.80621, 36.41936), "CDPCA": (1065.107, 1065.557)},
    "breast cancer": {
        "RKM": (4673.135, 4673.116),
        "FKM": (0.1419674, 0.1346115),
        "CDPCA": (7327.933, 7328.226),
    },
    "diabetes": {"RKM": (1233.614, 1233.614), "FKM": (13.22585, 13.22585), "CDPCA": (1864.899, 1875.375)},
    "USArrests": {"RKM": (29.04339, 29.04339), "FKM": (7.124683, 7.124683), "CDPCA": (135.6979, 135.7227)},
    "mtcars": {"RKM": (37.46363, 37.46363), "FKM": (0.6147281, 0.2516029), "CDPCA": (257.1107, 257.1107)},
    "state.x77": {"RKM": (64.94382, 64.94382), "FKM": (6.400553, 5.691625), "CDPCA": (238.2017, 243.6105)},
    "swiss": {"RKM": (52.07159, 52.04748), "FKM": (2.021484, 1.998302), "CDPCA": (164.3201, 169.5423)},
    "crabs": {"RKM": (62.85599, 62.85599), "FKM": (2.415849, 2.415493), "CDPCA": (873.6053, 873.6053)},
    "UScereal": {"RKM": (89.83022, 89.83022), "FKM": (4.005917, 3.863761), "CDPCA": (373.2759, 382.4927)},
}
