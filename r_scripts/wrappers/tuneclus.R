# The unaltered tuneclus, run among helpers that note what it discards: the `grid` before rounding, and
# the partition that was `scored` in each cell.
function(data, ..., seed = NULL) {
  home <- asNamespace("clustrd")
  grid <- NULL
  scored <- list()
  inner <- home$tune_cluspca
  environment(inner) <- list2env(parent = home, list(
    round = function(x, digits) {
      grid <<- x
      base::round(x, digits)
    },
    cluspca = function(..., nclus, ndim) {
      fit <- home$cluspca(..., nclus = nclus, ndim = ndim)
      cell <- paste(nclus, "x", ndim)
      if (is.null(scored[[cell]])) scored[[cell]] <<- as.integer(fit$cluster)
      fit
    }
  ))
  original <- home$tuneclus
  environment(original) <- list2env(list(tune_cluspca = inner), parent = home)
  result <- original(data, ..., seed = seed)
  result$critgrid <- matrix(as.numeric(as.matrix(result$critgrid)), nrow(grid)) # R holds it as text
  c(result, list(grid = grid, scored = scored))
}
