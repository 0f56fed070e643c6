shaped <- function(result) {
  result$critgrid <- matrix(as.numeric(as.matrix(result$critgrid)), nrow(result$critgrid)) # R holds it as text
  result
}

# tuneclus, and the `grid` that it rounds and discards. `altered` changes each function that searches one.
with_grid <- function(original, altered = identity) {
  grid <- NULL
  inner <- lapply(
    mget(c("tune_cluspca", "tune_cluspcamix", "tune_clusmca"), asNamespace("clustrd")),
    function(search) among(altered(search), round = function(x, digits) base::round(grid <<- x, digits))
  )
  original <- do.call(among, c(original, inner))
  function(data, ..., seed = NULL) c(shaped(original(data, ..., seed = seed)), list(grid = grid))
}

mend <- function() {
  inner_fits <- mended_wrapper("inner_fits")
  fit_cell <- NULL

  # The best cell is still fitted again, since that moves the stream.
  scored_fit <- function(data, nclus, ndim, ..., seed) {
    frame <- parent.frame()
    fit <- fit_cell(data, nclus, ndim, seed = seed)
    cell <- paste(nclus, ndim)
    if (is.null(frame$k.best)) return(frame$scored[[cell]] <- fit)
    if (!identical(fit$cluster, frame$scored[[cell]]$cluster)) fault("refit-not-scored")
    frame$scored[[cell]]
  }

  # R's cell if it is one of the best, and otherwise that with the fewest clusters and then dimensions.
  first_best <- function(is_best, arr.ind) {
    frame <- parent.frame()
    scores <- if (frame$criterion == "ch") pmin(frame$critval, 1e24) else frame$critval # beyond is infinite
    top <- scores[base::which(is_best)[1]]
    cells <- base::which(scores == top | abs(scores / top - 1) <= 1e-12, arr.ind = TRUE)
    among_best <- function(cell) any(cells[, 1] == cell[1] & cells[, 2] == cell[2])
    fewest <- cells[order(frame$nclusrange[cells[, 1]], frame$ndimrange[cells[, 2]])[1], ]
    cell <- if (among_best(cells[1:2])) cells[1:2] else fewest
    taken <- base::which(is_best, arr.ind = TRUE)[1:2]
    if (any(cell != taken)) fault(if (among_best(taken)) "rounding" else "tied-cells")
    cell
  }

  skipped <- function(is_zero, frame) {
    has_no_fit <- outer(frame$nclusrange, frame$ndimrange, "<=")
    if (any(is_zero & !has_no_fit, na.rm = TRUE)) fault("zero-score-dropped")
    has_no_fit
  }

  original <- with_grid(
    edited(clustrd::tuneclus, ndimrange[1] >= nclusrange[1], waived(.old, "first-cell-skipped")),
    function(search) {
      among(search, cluspca = scored_fit, cluspcamix = scored_fit, clusmca = scored_fit, which = first_best, skipped = skipped) |>
        edited(critval == 0, skipped(.old, environment()))
    }
  )
  function(data, ..., method = "RKM", criterion = "asw", dst = "full", seed = NULL) {
    asked <- inner_fits(method, list(...), dropped = c("center", "scale", "alpha", "rotation"))
    fit_cell <<- asked$fit
    tuned <- original(
      data, ..., seed = seed,
      method = asked$method,
      criterion = spelt(criterion, c("asw", "ch", "crit"), c("ASW", "CH", "CRIT")),
      dst = spelt(dst, c("full", "low"), c("FULL", "Full", "LOW", "Low"))
    )
    tuned$grid[tuned$grid %in% .Machine$double.xmin] <- 0 # see `as_nothing` in descents.R
    tuned
  }
}

with_grid(clustrd::tuneclus)
