# What the two bootstraps' mended wrappers share. `kind` is "global" or "local", `dropped` is as in inner_fits.R,
# and `build` makes the bootstrap from a function that mends R's loop over the resamples.
mend <- function() {
  inner_fits <- mended_wrapper("inner_fits")
  coding <- mended_wrapper("coding")

  nearest <- function(points, centres, weights = 1) {
    centres <- without_rounding(centres) # two clusters can hold copies of one row
    apply(points, 1, function(point) which.min(rowSums((outer(rep_len(weights, nrow(centres)), point) - centres)^2)))
  }

  # The cluster of each of the coded `rows`, by a fit of the coded `sample`.
  labels_by <- function(fit, sample, rows, asked, alphak) {
    if (asked$fitter == "cluspca") return(nearest(rows %*% fit$attcoord, fit$centroid))
    scores <- as.matrix(fit$obscoord)
    means <- function(points) rowsum(points, fit$cluster) / fit$size
    inverse <- corpcor::pseudoinverse(sample, 1e-9 * norm(sample, "2"))
    if (asked$method == "iFCB") { # a row's score is weighted by the size of its cluster
      loadings <- inverse %*% (scores / attr(fit, "row_weights"))
      return(nearest(rows %*% loadings, means(scores), attr(fit, "cluster_weights")))
    }
    if (asked$method == "MCAk" && alphak < 1) { # only a part of it comes from its categories
      of_categories <- alphak^2 * sample %*% crossprod(sample, scores) / (nrow(sample) * ncol(fit$odata))
      whole <- of_categories + (1 - alphak)^2 * means(scores)[fit$cluster, , drop = FALSE]
      scores <- t(t(of_categories) / sqrt(colSums(whole^2) / colSums(scores^2)))
    }
    nearest(rows %*% inverse %*% scores, means(scores))
  }

  function(kind, dropped, build) {
    call <- NULL

    # A fit of one resample, with the `labels` that its own coding and subspace give to all the rows.
    resample_fit <- function(data, nclus, ndim, ..., inboot = FALSE, seed) {
      asked <- call$asked
      if (asked$fitter != "cluspca") {
        if (!(asked$method == "clusCA" && inboot)) fault("resamples-recoded")
        data <- coding$decoded(data, call$data)
      }
      varies <- mapply(data, call$center, FUN = function(column, center) {
        if (is.factor(column)) return(any(column != column[1]))
        !isTRUE(call$scale) || any(column != if (isTRUE(center)) column[1] else center)
      })
      if (!all(varies)) fault(paste0(kind, "-constant-in-resample"))
      data <- droplevels(data[varies])
      ndim <- if (call$ndim_given) min(ndim, coding$most_axes(data))
      fit <- asked$fit(data, nclus, ndim, seed)
      coded <- coding$coder(data, call$center, call$scale, nrow(data) - (asked$fitter == "cluspca"))
      fit$labels <- labels_by(fit, coded(data), coded(call$data[varies]), asked, call$alphak)
      fit
    }

    own_labels <- function(by_raw_distance, fit) {
      if (any(fit$labels != by_raw_distance)) fault(paste0(kind, "-raw-distance"))
      fit$labels
    }

    original <- build(function(boot) {
      boot <- among(boot, cluspca = resample_fit, cluspcamix = resample_fit, clusmca = resample_fit, own_labels = own_labels)
      if ("xgood" %in% all.names(body(boot))) {
        boot |>
          edited(apply(xgood, 1, closest.cluster1), own_labels(.old, cl1)) |>
          edited(apply(xgood, 1, closest.cluster2), own_labels(.old, cl2))
      } else {
        boot |>
          edited(apply(x, 1, closest.cluster1), own_labels(.old, cl1)) |>
          edited(apply(x, 1, closest.cluster2), own_labels(.old, cl2))
      }
    })

    # `alpha` goes straight to the fits, since it would make local_bootclus fit each table twice.
    function(data, ..., ndim = NULL, method = "RKM", alpha = NULL, smartStart = NULL, seed = NULL) {
      arguments <- c(list(...), alpha = alpha)
      asked <- inner_fits(method, arguments, dropped)
      data <- renamed(data.frame(data), "clu", "column-named-clu")
      data <- switch(asked$fitter, cluspca = data, cluspcamix = coding$mixed(data), clusmca = coding$factors(data))
      call <<- modifyList(list(center = TRUE, scale = TRUE, alphak = 0.5), arguments)
      call <<- c(call, list(asked = asked, data = data, ndim_given = !is.null(ndim)))
      original(data, ..., ndim = ndim, method = asked$method, seed = seed)
    }
  }
}
