# What the two bootstraps' mended wrappers share. `kind` is "global" or "local".
mend <- function() {
  cluspca <- mended_wrapper("cluspca")

  function(kind, inner, outer = identity) {
    ndim_given <- NULL

    # A fit of one resample, with a function that labels any rows by the fit's own scaling and subspace.
    resample_fit <- function(data, nclus, ndim, ..., center, scale) {
      varies <- !scale | vapply(data, function(column) any(column != if (center) column[1] else 0), TRUE)
      if (!all(varies)) fault(paste0(kind, "-constant-in-resample"))
      ndim <- if (ndim_given) min(ndim, sum(varies))
      fit <- cluspca(data[varies], nclus, ndim, ..., center = center, scale = scale)
      scaled <- attributes(base::scale(data[varies], center, scale))
      fit$label <- function(rows) {
        points <- base::scale(rows[varies], scaled$`scaled:center` %||% FALSE, scaled$`scaled:scale` %||% FALSE)
        apply(points %*% fit$attcoord, 1, function(point) which.min(colSums((t(fit$centroid) - point)^2)))
      }
      fit
    }

    own_labels <- function(by_raw_distance, fit, rows) {
      labels <- fit$label(rows)
      if (any(labels != by_raw_distance)) fault(paste0(kind, "-raw-distance"))
      labels
    }

    original <- among(inner, cluspca = resample_fit, own_labels = own_labels) |>
      edited(apply(x, 1, closest.cluster1), own_labels(.old, cl1, x)) |>
      edited(apply(x, 1, closest.cluster2), own_labels(.old, cl2, x)) |>
      outer()
    function(data, ..., ndim = NULL, method = "RKM", seed = NULL) {
      ndim_given <<- !is.null(ndim)
      method <- spelt(method, c("RKM", "FKM"), c("rkm", "rKM", "fkm", "fKM"))
      original(renamed(data, "clu", "column-named-clu"), ..., ndim = ndim, method = method, seed = seed)
    }
  }
}
