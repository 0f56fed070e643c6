# The unaltered cluspca, run among helpers that report each faulty step as a warning. A wrong choice
# of eigenvectors is also put right, so the result is what R would give without that fault.
function(data, nclus, ndim = nclus - 1, ..., seed = NULL) {
  home <- asNamespace("clustrd")

  mend <- function(found, problem, frame, fault) {
    if (frame$alpha >= 0.5) return(found) # no eigenvalue is negative
    problem <- (problem + t(problem)) / 2
    parts <- svd(frame$data)
    span <- parts$v[, parts$d > 1e-10 * parts$d[1], drop = FALSE]
    if (ncol(span) == ncol(problem)) span <- diag(ncol(span))
    best <- base::eigen(t(span) %*% problem %*% span, symmetric = TRUE)
    picked <- Re(found$vectors[, 1:ndim, drop = FALSE])
    shortfall <- sum(head(best$values, ndim)) - sum(picked * (problem %*% picked))
    if (shortfall > 1e-12 * max(abs(best$values))) {
      warning("fault: ", fault, call. = FALSE)
    } else if (sum((picked - span %*% t(span) %*% picked)^2) > 1e-6) {
      warning("fault: null-space", call. = FALSE)
    } else {
      return(found)
    }
    list(vectors = span %*% best$vectors)
  }

  helpers <- list(
    eigen = function(x) mend(base::eigen(x), x, parent.frame(), "asymmetric-eigenproblem"),
    eigs_sym = function(x, k) mend(get("eigs_sym", home)(x, k), x, parent.frame(), "eigenvalues-by-magnitude"),
    EmptyKmeans = function(data, centers) {
      report <- function(...) warning("fault: lost-cluster", call. = FALSE)
      found <- withCallingHandlers(home$EmptyKmeans(data, centers), error = report)
      if (length(unique(c(found$cluster))) < nrow(centers)) report()
      found
    }
  )
  original <- clustrd::cluspca
  environment(original) <- list2env(helpers, parent = home)
  original(data, nclus, ndim, ..., seed = seed)
}
