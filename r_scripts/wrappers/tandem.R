# prcomp and then kmeans, as a script calls them. An `ndim` below 1 is a share of the variance.
function(data, nclus, ndim = 0.8, center = TRUE, scale = TRUE, nstart = 1, iter_max = 1000) {
  pca <- stats::prcomp(data, center = center, scale. = scale)
  if (ndim < 1) ndim <- which(cumsum(pca$sdev^2) >= ndim * sum(pca$sdev^2))[1]
  list(pca = pca, kmeans = stats::kmeans(pca$x[, 1:ndim, drop = FALSE], nclus, iter_max, nstart))
}
