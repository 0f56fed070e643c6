# What the mended wrappers of cluspca, cluspcamix and clusmca share.
mend <- function() {
  home <- asNamespace("clustrd")

  # The eigenvectors that R found if they are the best within the span of the data, and otherwise those.
  best_axes <- function(found, problem, frame, name) {
    if (frame$alpha >= 0.5) return(found) # no eigenvalue is negative
    problem <- (problem + t(problem)) / 2
    lengths <- sqrt(colSums(frame$data^2))
    parts <- svd(t(t(frame$data) / ifelse(lengths > 0, lengths, 1)))
    kept <- parts$v[, parts$d > 1e-7 * parts$d[1], drop = FALSE]
    span <- if (ncol(kept) == ncol(problem)) diag(ncol(kept)) else qr.Q(qr(lengths * kept, LAPACK = TRUE))
    frame$is_collinear <- ncol(span) < ncol(problem)
    best <- base::eigen(t(span) %*% problem %*% span, symmetric = TRUE)
    picked <- Re(found$vectors[, 1:frame$ndim, drop = FALSE])
    shortfall <- sum(head(best$values, frame$ndim)) - sum(picked * (problem %*% picked))
    if (shortfall > 1e-12 * max(abs(best$values))) {
      fault(name)
    } else if (sum((picked - span %*% t(span) %*% picked)^2) > 1e-6) {
      fault(if (isTRUE(frame$anyfact)) "indicator-null-space" else "null-space")
    } else {
      return(found)
    }
    list(values = best$values, vectors = span %*% best$vectors)
  }

  first_spare_row <- function(labels) {
    fault("lost-cluster")
    which(tabulate(labels)[labels] > 1)[1]
  }
  lloyd <- among(home$EmptyKmeans, first_spare_row = first_spare_row) |>
    edited(which.min(allDist), if (length(allDist)) .old else first_spare_row(gvec))

  # The unit is 1, unless the harness asks whether rounding ranked two clusters that hold copies of one row.
  refilling <- function(scores, centers) {
    unit <- getOption("pyclustrd.unit")
    fit <- lloyd(scores * unit, centers * unit)
    modifyList(fit, list(centers = fit$centers / unit, f = fit$f / unit^2))
  }

  # BLAS rounds a row's scores by its position, and can so part two clusters that hold copies of one row.
  refill_alike <- function(scores, centers, data) {
    rows <- do.call(paste, unname(as.data.frame(data)))
    alike <- scores[match(rows, rows), , drop = FALSE]
    found <- refilling(alike, centers)
    if (any(alike != scores) && any(found$cluster != refilling(scores, centers)$cluster)) fault("rounding")
    found
  }

  # The SVD behind a start's centroids parts those of two clusters that hold the same rows.
  centroids_alike <- function(centroids) {
    alike <- without_rounding(centroids)
    if (any(alike != centroids)) fault("rounding")
    alike
  }

  # Whether this start's partition is the tightest so far.
  is_tightest <- function(frame) {
    scores <- as.matrix(frame$G)
    within <- sum((scores - apply(scores, 2, ave, c(frame$outK$cluster)))^2)
    tightest <- is.null(frame$least_within) || within < frame$least_within
    if (tightest) frame$least_within <- within
    tightest
  }

  # Random loadings reach out of the span, and so give FKM a start that its first step need not match.
  is_flattered <- function(frame) frame$alpha == 0 && frame$iter == 1 && frame$is_collinear

  # One number for every criterion that is only noise. It is not zero, at which tuneclus has a fault of its own.
  as_nothing <- function(criterion) {
    fault("rounding")
    min(criterion, .Machine$double.xmin)
  }
  reported <- function(frame) {
    if (frame$alpha > 0 && frame$bestf < 1e-28 * sum(frame$data^2)) as_nothing(frame$bestf) else frame$bestf
  }

  # The levels of a factor or a rating can fit FKM perfectly. Noise would then move rows, choose among such
  # starts, and fill the scores.
  is_perfect <- function(frame) {
    if (frame$alpha != 0 || frame$iter == 0) return(FALSE)
    spread <- min(colSums(scale(frame$G, scale = FALSE)^2))
    if (frame$f > 1e-12 * spread) return(FALSE)
    frame$f <- as_nothing(frame$f)
    frame$Y <- without_rounding(frame$Y, 1e-6 * sqrt(spread / frame$n))
    frame$G <- unname(frame$Y[c(frame$outK$cluster), , drop = FALSE])
    TRUE
  }

  descent <- function(original) among(
    original,
    eigen = function(x) best_axes(base::eigen(x), x, parent.frame(), "asymmetric-eigenproblem"),
    eigs_sym = function(x, k) best_axes(get("eigs_sym", home)(x, k), x, parent.frame(), "eigenvalues-by-magnitude"),
    EmptyKmeans = function(scores, centers) refill_alike(as.matrix(scores), centers, parent.frame()$data),
    centroids_alike = centroids_alike,
    is_tightest = is_tightest,
    is_flattered = is_flattered,
    is_perfect = is_perfect,
    reported = reported
  ) |>
    edited(10^12, Inf) |>
    edited(pseudoinverse(U) %*% G, centroids_alike(.old)) |>
    edited(`=`(out$criterion, bestf), out$criterion <- reported(environment())) |>
    edited(ndim > nclus, waived(.old, "more-axes-than-clusters")) |>
    edited(
      f < fold - conv * f,
      if (alpha == 1) iter < 2 else !is_perfect(environment()) && (.old || is_flattered(environment()))
    ) |>
    edited(f < bestf, if (alpha == 1) is_tightest(environment()) else .old)

  list(descent = descent, refilling = refilling)
}
