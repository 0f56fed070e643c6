# The unaltered local_bootclus, with what it discards: the `fits` of the resamples, in order, and the
# `reference` partition of all the rows.
function(data, ..., seed = NULL) {
  home <- asNamespace("clustrd")
  fits <- list()
  reference <- NULL
  original <- home$local_bootclus
  environment(original) <- list2env(parent = home, list(
    cluspca = function(...) {
      fit <- home$cluspca(...)
      fits[[length(fits) + 1]] <<- lapply(fit[c("cluster", "attcoord")], unname)
      fit
    },
    clusterwiseScheme = function(whole, ...) {
      reference <<- list(cluster = unname(whole$cluster))
      home$clusterwiseScheme(whole, ...)
    }
  ))
  result <- original(data, ..., seed = seed)
  c(result, list(fits = fits[seq_along(fits) %% 3 != 0], reference = reference)) # every third is the reference
}
