mend <- function() {
  home <- asNamespace("clustrd")
  coding <- mended_wrapper("coding")
  refilling <- mended_wrapper("descents")$refilling
  weights <- NULL

  # The indicators of a first partition, with a column for every cluster.
  memberships <- function(labels, nclus) {
    if (length(unique(c(labels))) < nclus) fault("start-without-a-cluster")
    outer(c(labels), seq_len(nclus), "==") + 0
  }
  means <- function(points, members) crossprod(members, points) / pmax(colSums(members), 1)

  started <- function(original) {
    among(original, memberships = memberships, means = means, EmptyKmeans = refilling) |>
      edited(tab.disjonctif(randVec), memberships(randVec, nclus))
  }

  without_null_direction <- function(products) {
    inverse <- corpcor::pseudoinverse(products, 1e-7 * max(products))
    if (max(abs(corpcor::pseudoinverse(products) - inverse)) > 1e-6 * max(inverse)) fault("mcak-singular-inverse")
    inverse
  }

  agreeing <- function(scores, members, centroids) {
    flipped <- colSums(scores * members %*% centroids) < 0
    if (any(flipped)) fault("mcak-flipped-axis")
    t(t(scores) * (1 - 2 * flipped))
  }

  # The bootstraps need the weights of iFCB's best start, to place other rows.
  keep_weights <- function(frame) weights <<- list(row = frame$Cw, cluster = frame$Csize[frame$ngvec])

  original <- among(
    edited(clustrd::clusmca, ncol(data) < ndim, waived(.old, "more-axes-than-variables")),
    clusCA = started(home$clusCA),
    iFCB = among(started(home$iFCB), keep_weights = keep_weights) |>
      edited(f < best_f, .old && is.list(keep_weights(environment()))),
    MCAk = among(started(home$MCAk), pseudoinverse = without_null_direction, agreeing = agreeing) |>
      edited(center[, -1], if (nrow(center) == nclus) .old else as.data.frame(means(Fm, U))) |>
      edited(t(t(Pzu %*% svdPzu$u[, 1:ndim]) * as.vector(1 / sqrt(svdPzu$d[1:ndim]))), agreeing(.old, U, center))
  )

  # One cluster, or MCAk with alphak = 1: mjca's coordinates, and the tightest of the k-means on them.
  tandem <- function(data, nclus, ndim, nstart, smartStart, gamma, seed) {
    fault("mca-as-it-comes")
    mca <- ca::mjca(data, lambda = "indicator", nd = 1)
    strong <- seq_len(max(sum(mca$sv^2 * ncol(data) > 1 - 1e-11), 1))
    axes <- if (is.null(ndim)) strong else seq_len(ndim)
    scores <- mca$rowpcoord[, axes, drop = FALSE]
    best <- list(cluster = rep(1, nrow(data)), centers = matrix(0, 1, length(axes)))
    spreads <- sum(mca$colcoord[, strong]^2)
    if (nclus > 1) {
      if (!is.null(seed)) set.seed(seed)
      fits <- lapply(round(2^31 * runif(nstart, -1, 1)), function(seed) {
        if (is.null(smartStart)) set.seed(seed)
        centres <- means(scores, memberships(smartStart %||% ceiling(runif(nrow(data)) * nclus), nclus))
        tryCatch(kmeans(scores, centres), error = function(error) refilling(scores, centres))
      })
      best <- fits[[which.min(sapply(fits, function(fit) sum((scores - fit$centers[c(fit$cluster), ])^2)))]]
      spreads <- sum(mca$colcoord[, axes]^2) / sum(best$centers^2)
    }
    balance <- if (gamma) (nclus / ncol(data) * spreads)^0.25 else 1
    by_size <- order(-tabulate(best$cluster))
    list(
      obscoord = unname(scores) * balance, attcoord = mca$colcoord[, axes, drop = FALSE] / balance,
      centroid = best$centers[by_size, , drop = FALSE] * balance, cluster = match(best$cluster, by_size),
      criterion = ncol(data) * sum(1 - mca$sv[axes]^2), size = tabulate(best$cluster)[by_size],
      nstart = if (nclus > 1) nstart else 1
    )
  }

  function(data, nclus, ndim = NULL, method = "clusCA", alphak = 0.5, nstart = 100, smartStart = NULL, gamma = TRUE, seed = NULL) {
    method <- spelt(method, c("clusCA", "iFCB", "MCAk"), c("clusca", "CLUSCA", "CLUSca", "ifcb", "IFCB", "mcak", "MCAK", "mcaK"))
    given <- coding$factors(data)
    if (nclus > 1) ndim <- ndim %||% min(nclus - 1, coding$most_axes(given))
    if (nclus == 1 || (method == "MCAk" && alphak == 1)) {
      fit <- tandem(given, nclus, ndim, nstart, smartStart, gamma, seed)
    } else {
      if (ndim == nclus && method != "MCAk") {
        fault("axis-of-noise")
        ndim <- ndim - 1
      }
      fit <- original(given, nclus, ndim, method, alphak, nstart, smartStart, gamma, seed = seed)
      if (method == "iFCB") {
        attr(fit, "row_weights") <- weights$row
        attr(fit, "cluster_weights") <- weights$cluster[match(seq_len(nclus), fit$cluster)]
      }
    }
    fit$odata <- data.frame(data, stringsAsFactors = TRUE)
    fit
  }
}

function(data, ..., seed = NULL) clustrd::clusmca(data, ..., seed = seed)
