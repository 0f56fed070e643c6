# tuneclus, and the `grid` that it rounds and discards. `inner` is the function that searches the grid.
with_grid <- function(original, inner) {
  grid <- NULL
  original <- among(original, tune_cluspca = among(inner, round = function(x, digits) base::round(grid <<- x, digits)))
  function(data, ..., seed = NULL) {
    result <- original(data, ..., seed = seed)
    result$critgrid <- matrix(as.numeric(as.matrix(result$critgrid)), nrow(grid)) # R holds it as text
    c(result, list(grid = grid))
  }
}

mend <- function() {
  cluspca <- mended_wrapper("cluspca")

  # The best cell is still fitted again, since that moves the stream.
  scored_fit <- function(..., nclus, ndim) {
    frame <- parent.frame()
    fit <- cluspca(..., nclus = nclus, ndim = ndim)
    cell <- paste(nclus, ndim)
    if (is.null(frame$k.best)) return(frame$scored[[cell]] <- fit)
    if (!identical(fit$cluster, frame$scored[[cell]]$cluster)) fault("refit-not-scored")
    frame$scored[[cell]]
  }

  # Of the best cells, that with the fewest clusters and then the fewest dimensions.
  first_best <- function(is_best, arr.ind) {
    frame <- parent.frame()
    top <- frame$critval[base::which(is_best)[1]]
    cells <- base::which(frame$critval == top | abs(frame$critval / top - 1) <= 1e-12, arr.ind = TRUE)
    cell <- cells[order(frame$nclusrange[cells[, 1]], frame$ndimrange[cells[, 2]])[1], ]
    if (any(cell != base::which(is_best, arr.ind = TRUE)[1:2])) fault("tied-cells")
    cell
  }

  original <- with_grid(
    edited(clustrd::tuneclus, ndimrange[1] >= nclusrange[1], waived(.old, "first-cell-skipped")),
    among(asNamespace("clustrd")$tune_cluspca, cluspca = scored_fit, which = first_best)
  )
  function(data, ..., method = "RKM", criterion = "asw", dst = "full", seed = NULL) {
    original(
      data, ..., seed = seed,
      method = spelt(method, c("RKM", "FKM"), c("rkm", "rKM", "fkm", "fKM")),
      criterion = spelt(criterion, c("asw", "ch", "crit"), c("ASW", "CH", "CRIT")),
      dst = spelt(dst, c("full", "low"), c("FULL", "Full", "LOW", "Low"))
    )
  }
}

with_grid(clustrd::tuneclus, asNamespace("clustrd")$tune_cluspca)
