# R has no defaults for maxit and r, so these are the port's. The plot is never drawn.
with_defaults <- function(original) {
  function(data, class_ = NULL, ..., maxit = 100, r = 30, cdpcaplot = FALSE) {
    original(data, class = class_, ..., maxit = maxit, r = r, cdpcaplot = FALSE)
  }
}

mend <- function() {
  home <- environment(load_cdpca())

  power_method <- function(x) {
    frame <- parent.frame()
    if (frame$Q == 1 && frame$iter > 0) {
      exact <- eigen(x, symmetric = TRUE)
      return(list(vector = exact$vectors[, 1], value = exact$values[1]))
    }
    # Where the start cancels, it divides by zero, or settles on noise whose eigenvalue has no root.
    found <- tryCatch(home$powerMethod(x), error = function(error) NULL)
    if (isTRUE(found$value > 0)) return(found)
    fault("cancelling-columns")
    means <- frame$X.group[, frame$Jxx]
    strongest <- frame$U[, which.max(crossprod(frame$U, rowSums(means^2)))]
    home$powerMethod(x, if (nrow(means) >= ncol(means)) c(strongest %*% means) else strongest)
  }

  spectral_kmeans <- function(points, centres, ...) {
    if (!is.matrix(centres)) return(list(cluster = rep(1, nrow(points))))
    if (nrow(centres) == nrow(points)) return(list(cluster = seq_len(nrow(points))))
    centres <- without_rounding(centres)
    tryCatch(stats::kmeans(points, centres, ...), error = function(error) {
      fault("spectral-start-fails")
      labels <- apply(points, 1, function(point) which.min(colSums((t(centres) - point)^2)))
      while (any((sizes <- tabulate(labels, nrow(centres))) == 0)) labels[match(which.max(sizes), labels)] <- which.min(sizes)
      list(cluster = labels)
    })
  }
  all_rows <- function(distinct, all, wanted) {
    if (wanted > 1 && nrow(distinct) < nrow(all)) {
      fault(if (nrow(distinct) < wanted) "spectral-start-fails" else "spectral-start-pool")
    }
    all
  }

  # An empty component takes the worst explained variable, and all components are fitted again.
  fill_components <- function(best) {
    groups <- max.col(best$Vcdpca)
    if (all(1:best$Q %in% groups)) return()
    fault("empty-component")
    means <- sqrt(colSums(best$Ucdpca)) * best$X.barcdpca
    repeat {
      loadings <- matrix(0, best$J, best$Q)
      for (group in unique(groups)) loadings[groups == group, group] <- svd(means[, groups == group])$v[, 1]
      counts <- tabulate(groups, best$Q)
      if (all(counts > 0)) break
      unexplained <- colSums((means - means %*% tcrossprod(loadings))^2)
      groups[which.max(ifelse(counts[groups] > 1, unexplained, -1))] <- which.min(counts)
    }
    list2env(envir = best, list(
      Vcdpca = diag(best$Q)[groups, ], Acdpca = loadings, Fcdpca = sum((means %*% loadings)^2),
      Ycdpca = best$Xs %*% loadings, Y.barcdpca = best$X.barcdpca %*% loadings
    ))
  }

  # F, which is a long sum of equal values. See `refilling` in descents.R for the unit.
  between_ss <- function(U, Y.bar) {
    unit <- getOption("pyclustrd.unit")
    Y.bar <- Y.bar * unit
    sum(diag(t(U %*% Y.bar) %*% U %*% Y.bar)) / unit^2
  }

  best <- NULL # the original's frame, once its runs are over
  original <- among(
    load_cdpca(),
    powerMethod = power_method,
    kmeans = spectral_kmeans,
    all_rows = all_rows,
    between_ss = between_ss,
    finish = function(frame) fill_components(best <<- frame)
  ) |>
    edited((dim2 + 1):dim1, dim2 + seq_len(dim1 - dim2)) |>
    edited(matrix(svd(So)$v[, 1:(dim2 - 1)], ncol = dim2 - 1), svd(So)$v[, seq_len(dim2 - 1), drop = FALSE]) |>
    edited(2 * tol, if (tol > 0) .old else { fault("zero-tolerance"); Inf }) |>
    edited(unique(cent), all_rows(.old, cent, dim2)) |>
    edited(sum(diag(t(U %*% Y.bar) %*% U %*% Y.bar)), between_ss(U, Y.bar)) |>
    edited(g != posmax, .old || Q == 1) |>
    edited(max(class), if (is.numeric(class[[1]])) .old else fault("text-class")) |>
    edited(sum(tfbest), { finish(environment()); .old })

  with_defaults(function(data, P, Q, ...) {
    if (P == nrow(data) || Q == ncol(data)) fault("as-many-sets-as-items")
    fit <- original(data, P = P, Q = Q, ...)
    if (Q == 1) {
      fault("one-component")
      fit[c("V", "A", "Y", "Ybar")] <- mget(c("Vcdpca", "Acdpca", "Ycdpca", "Y.barcdpca"), best)
    }
    fit
  })
}

with_defaults(load_cdpca())
