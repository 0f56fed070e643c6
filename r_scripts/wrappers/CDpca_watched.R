# The unaltered CDpca, run with a power method that reports its own breakdown as a warning.
function(data, class_ = NULL, ..., maxit = 100, r = 30, cdpcaplot = FALSE) {
  original <- load_cdpca()
  home <- environment(original)
  watched <- function(x) {
    withCallingHandlers(home$powerMethod(x), error = function(error) warning("fault: cancelling-columns", call. = FALSE))
  }
  environment(original) <- list2env(list(powerMethod = watched), parent = home)
  original(data, class = class_, ..., maxit = maxit, r = r, cdpcaplot = FALSE)
}
