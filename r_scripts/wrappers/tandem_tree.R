# What TandemHierarchical computes, by hclust and cutree. With no `n_components` the variables are clustered.
function(data, linkage, metric = "euclidean", n_components = NULL, n_clusters = NULL, similarity = NULL) {
  x <- scale(data)
  if (!is.null(n_components)) x <- stats::prcomp(x, rank. = n_components)$x
  if (metric == "mahalanobis") x <- x %*% solve(chol(stats::cov(x)))
  distances <- stats::dist(x)
  if (linkage == "centroid") { # its update formula holds for squared distances
    tree <- stats::hclust(distances^2, "centroid")
    tree$height <- sqrt(tree$height)
  } else {
    tree <- stats::hclust(distances, if (linkage == "ward") "ward.D2" else linkage)
  }
  level <- if (!is.null(similarity)) max(distances) * (1 - similarity / 100)
  list(
    merge = tree$merge,
    height = tree$height,
    similarity = 100 * (1 - tree$height / max(distances)),
    cluster = unname(stats::cutree(tree, n_clusters, level))
  )
}
