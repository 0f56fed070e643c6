"""Ports of ordinary R results, as users write them: each right one passes, and each wrong one fails.

R's side comes from recordings, so these run without R too.
"""

from operator import itemgetter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from pyclustrd import RRandom
from pyclustrd.parity import assert_same

N = 24
draws = RRandom(20).runif(9 * N).reshape(9, N)
D = pd.DataFrame(
    {
        "a": np.round(draws[0] + 5 * (np.arange(N) % 3), 2),
        "b": np.round(3 * draws[1] + 6 * (np.arange(N) % 3 == 1), 2),
        "c": np.round(9 * draws[2], 2),
        "e": np.round(2 * draws[3], 2),
        "dose": np.floor(3 * draws[4]) * 2 + 4,
        "rating": (5 * draws[5]).astype(int) + 1,
        "sex": np.where(draws[6] < 0.5, "f", "m"),
        "gappy": pd.array(np.where(draws[7] < 0.2, np.nan, np.round(draws[7], 2))),
        "id": 123_456_000 + np.floor(900 * draws[8]),
    }
)
X = D[["a", "b", "c", "e"]]
Z = ((X - X.mean()) / X.std()).to_numpy()
U, S, VT = np.linalg.svd(Z, full_matrices=False)
V, SCORES = VT.T, U * S
EIGEN = np.linalg.eigh(X.cov())
FLIP, TURN = np.array([1, -1, -1, 1]), np.array([[0.6, 0.8], [-0.8, 0.6]])
GROUPS = (np.arange(N) + 1) % 3  # the plain clusters of a and b, under other numbers than R's
CENTRES = D.groupby(GROUPS)[["a", "b"]].mean().to_numpy()
WITHIN = ((D[["a", "b"]] - CENTRES[GROUPS]) ** 2).sum(axis=1).groupby(GROUPS).sum().to_numpy()
KMEANS = "kmeans(d[1:2], d[1:3, 1:2])"
WHOLE = D.dropna()
MONTHS = pd.Series(D.c.to_numpy(), pd.period_range("2001-03", periods=N, freq="M"))
MONTHLY = "ts(d$c, c(2001, 3), frequency = 12)"
EVENING = pd.Timestamp("2021-03-27 22:00")
KM = KMeans(3, init=D[["a", "b"]][:3][::-1], n_init=1).fit(D[["a", "b"]])
AXES = PCA(2).fit(X)
TREE = hierarchy.linkage(X, "average")
LINE = np.linalg.lstsq(np.c_[np.ones(N), D.a, D.b], D.c, rcond=None)[0]
Q, R = np.linalg.qr(X)
DAYS = pd.Timestamp("2020-12-20") + pd.to_timedelta(3 * np.arange(N), "D")
QUARTERS = pd.Series(D.a.to_numpy(), pd.date_range("2010-04-01", periods=N, freq="QS"))
COUNTS = pd.crosstab(D.sex, D.dose)
BY_RATING = D.groupby("rating")
SIZES = pd.Series(hierarchy.fcluster(TREE, 4, "maxclust"))


def residuals(table):
    return table.c - np.polyval(np.polyfit(table.gappy.astype(float), table.c, 1), table.gappy.astype(float))


def pca(rotation, x):
    return {"sdev": S / np.sqrt(N - 1), "rotation": rotation, "center": X.mean(), "scale": X.std(), "x": x}


def port(code, right, wrong, **options):
    return code, right, wrong, options


# For each result: R's code, a right port, a wrong port, and the options of both.
PORTS = {
    "pca_signs": port(
        "unclass(prcomp(x, scale. = TRUE))",
        pca(V * FLIP, SCORES * FLIP),
        pca(V * FLIP, SCORES),
        up_to="signs",
    ),
    "pca_order": port(
        "prcomp(x, scale. = TRUE)[c('rotation', 'x')]",
        {"rotation": V[:, ::-1], "x": SCORES[:, ::-1]},
        {"rotation": V[:, ::-1], "x": SCORES},
        up_to="order",
    ),
    "pca_rotation": port(
        "prcomp(x, scale. = TRUE)[c('rotation', 'x')]",
        {"rotation": V * FLIP, "x": SCORES * FLIP},
        {"rotation": np.eye(4), "x": X - X.mean()},
        up_to="rotation",
    ),
    "whitened_scores": port(
        "prcomp(x, scale. = TRUE)$x[, 1:2]", SCORES[:, :2] @ TURN, U[:, :2], up_to="rotation"
    ),
    "plane": port("prcomp(x, scale. = TRUE)$x[, 1:2]", U[:, :2], U[:, 1:3], up_to="span"),
    "varimax": port(
        "unclass(varimax(prcomp(x, scale. = TRUE)$rotation[, 1:2])$loadings)",
        V[:, :2],
        V[:, :2] * S[:2],
        up_to="rotation",
    ),
    "eigen": port(
        "unclass(eigen(cov(x)))",
        {"values": EIGEN[0], "vectors": EIGEN[1]},
        {"values": EIGEN[0][::-1], "vectors": EIGEN[1]},
        up_to="order",
    ),
    "svd": port(
        "svd(scale(x))",
        {"d": S, "u": -U, "v": -V},
        {"d": S, "u": -U, "v": V},
        up_to={"u": "signs", "v": "signs"},
    ),
    "kmeans_centres": port(
        f"{KMEANS}[c('cluster', 'centers')]",
        {"cluster": GROUPS, "centers": CENTRES},
        {"cluster": GROUPS, "centers": CENTRES[[1, 2, 0]]},
        up_to="labels",
    ),
    "kmeans_sums": port(
        f"{KMEANS}[c('cluster', 'withinss', 'size')]",
        {"cluster": GROUPS, "withinss": WITHIN, "size": np.bincount(GROUPS)},
        {"cluster": GROUPS, "withinss": WITHIN[::-1], "size": np.bincount(GROUPS)},
        up_to=dict.fromkeys(["cluster", "withinss", "size"], "labels"),
    ),
    "ratings_beside_clusters": port(
        f"data.frame(rating = d$rating, cluster = {KMEANS}$cluster)",
        D[["rating"]].assign(cluster=GROUPS),
        (6 - D[["rating"]]).assign(cluster=GROUPS),
        up_to="labels",
    ),
    "doses_beside_clusters": port(
        f"data.frame(dose = d$dose, k = {KMEANS}$cluster)",
        D[["dose"]].assign(k=GROUPS),
        (D[["dose"]] * 10).assign(k=GROUPS),
        up_to="labels",
    ),
    "cutree": port(
        "cutree(hclust(dist(x)), 5)",
        hierarchy.fcluster(hierarchy.linkage(X, "complete"), 5, "maxclust"),
        hierarchy.fcluster(hierarchy.linkage(X, "single"), 5, "maxclust"),
        up_to="labels",
    ),
    "ids": port("d$id[order(d$a)]", D.sort_values("a").id, D.sort_values("a").id + 1),
    "sum_of_ids": port("sum(d$id)", D.id.sum(), D.id.sum() - 1),
    "means_by_dose": port(
        "tapply(d$a, d$dose, mean)",
        D.groupby("dose").a.mean(),
        D.groupby("dose").a.mean().reset_index(drop=True),
    ),
    "counts_of_ratings": port(
        "table(d$rating)", D.rating.value_counts().sort_index(), (D.rating - 1).value_counts().sort_index()
    ),
    "counts_of_flags": port(
        "table(d$c > 6)", (D.c > 6).value_counts().sort_index(), (D.c > 6).value_counts(ascending=True)
    ),
    "crosstab": port("table(d$dose, d$sex)", pd.crosstab(D.dose, D.sex), pd.crosstab(D.dose - 1, D.sex)),
    "cut": port(
        "cut(d$c, c(0, 2.5, 5, 10), ordered_result = TRUE)",
        pd.cut(D.c, [0, 2.5, 5, 10]),
        pd.cut(D.c, [0, 2.5, 5, 10], right=False),
    ),
    "factor": port("factor(d$dose)", D.dose.astype("category"), pd.Categorical(D.dose, [8.0, 6.0, 4.0])),
    "residuals": port(
        "residuals(lm(c ~ gappy, d))", residuals(WHOLE), residuals(WHOLE.reset_index(drop=True))
    ),
    "lagged": port("c(NA, head(d$a, -1))", D.a.shift(), D.a.shift(fill_value=0)),
    "moving_average": port(
        "c(stats::filter(d$a, rep(1 / 3, 3)))", D.a.rolling(3, center=True).mean(), D.a.rolling(3).mean()
    ),
    "mean_of_gaps": port("mean(d$gappy)", np.mean(D.gappy.to_numpy(float, na_value=np.nan)), D.gappy.mean()),
    "no_rows": port("d[d$a > 99, ]", D[D.a > 99], D[D.a > 99].drop(columns="sex")),
    "no_positions": port("which(d$a > 99)", np.flatnonzero(D.a > 99), np.argmax(D.a > 99)),
    "monthly_steps": port(f"diff({MONTHLY})", MONTHS.diff().dropna(), -MONTHS.diff(-1).dropna()),
    "lagged_series": port(f"stats::lag({MONTHLY}, -12)", MONTHS.set_axis(MONTHS.index + 12), MONTHS),
    "yearly": port("ts(d$a, 1990)", D.a.set_axis(range(1990, 1990 + N)), D.a.set_axis(range(1991, 1991 + N))),
    "clock_time": port(
        "as.POSIXct('2021-03-27 22:00', 'Europe/Paris')", EVENING, EVENING - pd.Timedelta(hours=1)
    ),
    "day_later": port(
        "as.POSIXct('2021-03-27 22:00', 'Europe/Paris') + 86400",
        EVENING.tz_localize("Europe/Paris") + pd.Timedelta(days=1),
        (EVENING + pd.Timedelta(days=1)).tz_localize("Europe/Paris"),
    ),
    "polars_means": port(
        "aggregate(a ~ sex, d, mean)",
        pl.from_pandas(D).group_by("sex").agg(pl.col("a").mean()).sort("sex"),
        pl.from_pandas(D).group_by("sex").agg(pl.col("a").median()).sort("sex"),
    ),
    "ranks": port("rank(d$rating)", stats.rankdata(D.rating), stats.rankdata(D.rating, "min")),
    "sklearn_kmeans": port(
        f"{KMEANS}[c('cluster', 'centers', 'tot.withinss')]",
        {"cluster": KM.labels_, "centers": KM.cluster_centers_, "tot_withinss": KM.inertia_},
        {"cluster": KM.labels_, "centers": KM.cluster_centers_[::-1], "tot_withinss": KM.inertia_},
        up_to="labels",
    ),
    "sizes_by_count": port(
        "k <- cutree(hclust(dist(x), 'average'), 4); list(k = k, sizes = table(k))",
        {"k": SIZES, "sizes": SIZES.value_counts()},
        {"k": SIZES, "sizes": SIZES.value_counts().set_axis(np.roll(SIZES.value_counts().index, 1))},
        up_to="labels",
    ),
    "profile_of_clusters": port(
        f"k <- {KMEANS}$cluster; list(cluster = k, means = aggregate(d['c'], list(cluster = k), mean))",
        {"cluster": GROUPS, "means": D.assign(cluster=GROUPS).groupby("cluster").c.mean().reset_index()},
        {"cluster": GROUPS, "means": D.assign(cluster=GROUPS).groupby("cluster").c.median().reset_index()},
        up_to="labels",
    ),
    "clusters_by_sex": port(
        f"k <- {KMEANS}$cluster; list(cluster = k, counts = table(d$sex, k))",
        {"cluster": GROUPS, "counts": pd.crosstab(D.sex, GROUPS)},
        {"cluster": GROUPS, "counts": pd.crosstab(D.sex, (GROUPS + 1) % 3)},
        up_to="labels",
    ),
    "several_cuts": port(
        "cutree(hclust(dist(x), 'average'), 2:4)",
        np.column_stack([hierarchy.fcluster(TREE, k, "maxclust") for k in (2, 3, 4)]),
        np.column_stack([hierarchy.fcluster(TREE, k, "maxclust") for k in (4, 3, 2)]),
        up_to="labels",
    ),
    "sklearn_pca": port(
        "prcomp(x, rank. = 2)[c('rotation', 'x', 'center')]",
        {"rotation": AXES.components_.T, "x": AXES.transform(X), "center": AXES.mean_},
        {"rotation": AXES.components_.T, "x": AXES.transform(X), "center": -AXES.mean_},
        up_to="signs",
    ),
    "scores_beside_ids": port(
        "data.frame(id = d$id, sex = d$sex, prcomp(x)$x[, 1:2])",
        D[["id", "sex"]].assign(PC1=-AXES.transform(X)[:, 0], PC2=AXES.transform(X)[:, 1]),
        D[["id", "sex"]].assign(PC1=AXES.transform(X)[:, 1], PC2=AXES.transform(X)[:, 0]),
        up_to={"PC1": "signs", "PC2": "signs"},
    ),
    "first_component": port(
        "p <- prcomp(x, scale. = TRUE); list(weights = p$rotation[, 1], index = p$x[, 1])",
        {"weights": -V[:, 0], "index": -SCORES[:, 0]},
        {"weights": -V[:, 0], "index": SCORES[:, 0]},
        up_to="signs",
    ),
    "cmdscale": port(
        "cmdscale(dist(x))", AXES.transform(X) @ TURN, AXES.transform(X) * [1, 1.001], up_to="rotation"
    ),
    "qr": port("qr.Q(qr(x))", Q * FLIP, Q[:, ::-1], up_to="signs"),
    "design_space": port(
        "poly(d$a, 2)[, ]",
        np.c_[D.a - D.a.mean(), D.a**2 - (D.a**2).mean()],
        np.c_[D.a, D.a**2],
        up_to="span",
    ),
    "coefficients": port(
        "coef(lm(c ~ a + b, d))",
        pd.Series(LINE, ["(Intercept)", "a", "b"]),
        pd.Series(LINE, ["(Intercept)", "b", "a"]),
    ),
    "fitted_subset": port(
        "fitted(lm(c ~ 1, d, subset = sex == 'f'))",
        D.c[D.sex == "f"] * 0 + D.c[D.sex == "f"].mean(),
        D.c[D.sex == "f"] * 0 + D.c.mean(),
    ),
    "two_way_means": port(
        "tapply(d$a, list(d$rating, d$dose), mean)",
        D.pivot_table("a", "rating", "dose"),
        D.pivot_table("a", "rating", "dose", fill_value=0),
    ),
    "sd_by_group": port("tapply(d$a, d$rating, sd)", BY_RATING.a.std(), BY_RATING.a.std(ddof=0)),
    "split": port(
        "split(d$a, d$dose)",
        {dose: rows.a for dose, rows in D.groupby("dose")},
        {dose: rows.a.sort_values() for dose, rows in D.groupby("dose")},
    ),
    "shares": port(
        "prop.table(table(d$sex, d$dose), 1)",
        pd.crosstab(D.sex, D.dose, normalize="index"),
        pd.crosstab(D.sex, D.dose, normalize="columns"),
    ),
    "sorted_counts": port(
        "sort(tapply(d$c, d$rating, sum))",
        BY_RATING.c.sum().sort_values(),
        BY_RATING.c.sum().sort_values().set_axis(range(1, 6)),
    ),
    "counts_with_gaps": port(
        "table(round(d$gappy), useNA = 'ifany')",
        D.gappy.round().value_counts(dropna=False).sort_index(),
        D.gappy.round().fillna(2).value_counts().sort_index(),
    ),
    "chi_squared": port(
        "suppressWarnings(chisq.test(d$sex, d$dose))[c('statistic', 'p.value', 'expected')]",
        dict(
            zip(
                ["statistic", "p_value", "expected"],
                itemgetter(0, 1, 3)(stats.chi2_contingency(COUNTS)),
                strict=True,
            )
        ),
        dict(
            zip(
                ["statistic", "p_value", "expected"],
                itemgetter(0, 1, 3)(stats.chi2_contingency(COUNTS.T)),
                strict=True,
            )
        ),
    ),
    "correlations_with_gaps": port(
        "cor(d[c('a', 'b', 'gappy')], use = 'pairwise')",
        D[["a", "b", "gappy"]].corr(),
        D[["a", "b", "gappy"]].dropna().corr(),
    ),
    "quantiles": port(
        "quantile(d$a, c(0.1, 0.5))", D.a.quantile([0.1, 0.5]), D.a.quantile([0.1, 0.5], "lower")
    ),
    "left_join": port(
        "merge(data.frame(rating = 4:6), aggregate(id ~ rating, d, max), all.x = TRUE)",
        pd.DataFrame({"rating": [4, 5, 6]}).merge(BY_RATING.id.max().reset_index(), "left"),
        pd.DataFrame({"rating": [4, 5, 6]}).merge((BY_RATING.id.max() - 1).reset_index(), "left"),
    ),
    "running_total": port(
        "cumsum(d$id)", D.id.cumsum(), D.id.cumsum().where(D.index != 20, D.id[:21].sum() + 2)
    ),
    "recoded": port(
        "ifelse(d$gappy > 0.5, 'high', 'low')",
        (D.gappy > 0.5).map({True: "high", False: "low"}),
        np.where((D.gappy > 0.5).fillna(False), "high", "low"),
    ),
    "positions": port("order(d$c)", np.argsort(D.c, stable=True) + 1, np.argsort(D.c, stable=True)),
    "no_names": port(
        "setdiff(names(x), names(d))", [n for n in X if n not in D], [n for n in D if n not in X]
    ),
    "no_groups": port(
        "tapply(d$a[d$a > 99], d$sex[d$a > 99], mean)",
        D[D.a > 99].groupby("sex").a.mean(),
        D.a.where(D.a > 99).groupby(D.sex).mean(),
    ),
    "dates": port("as.Date('2020-12-20') + 3 * 0:23", DAYS, DAYS + pd.Timedelta(hours=12)),
    "totals_by_month": port(
        "tapply(d$a, format(as.Date('2020-12-20') + 3 * 0:23, '%Y-%m'), sum)",
        D.a.groupby(DAYS.to_period("M")).sum(),
        D.a.groupby(DAYS.to_period("M") + 1).sum(),
    ),
    "window": port(
        "window(ts(d$a, c(2010, 2), frequency = 4), 2012)",
        QUARTERS["2012":],
        QUARTERS["2012":].shift(freq="QS"),
    ),
    "two_series": port(
        "ts(x[1:2], c(2001, 3), frequency = 12)",
        D[["a", "b"]].set_axis(MONTHS.index),
        D[["a", "b"]].set_axis(QUARTERS.index),
    ),
    "fixed_offset": port(
        "as.POSIXct('2021-03-27 22:00', 'UTC+2')",
        pd.Timestamp("2021-03-27 22:00-02:00"),
        pd.Timestamp("2021-03-27 22:00+02:00"),
    ),
    "polars_filter": port(
        "na.omit(d)[c('gappy', 'sex')]",
        pl.from_pandas(D).drop_nulls().select("gappy", "sex"),
        pl.from_pandas(D).drop_nans().select("gappy", "sex"),
    ),
}


@pytest.mark.parametrize("name", PORTS)
def test_the_right_port_passes_and_the_wrong_one_fails(parity, name):
    code, right, wrong, options = PORTS[name]
    theirs = parity.r(code, d=D, x=X)
    assert_same(right, theirs, **options)
    with pytest.raises(AssertionError, match="the values differ"):
        assert_same(wrong, theirs, **options)
