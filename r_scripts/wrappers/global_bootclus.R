# The unaltered global_bootclus, with the `fits` that it makes and discards, in order.
function(data, ..., seed = NULL) {
  home <- asNamespace("clustrd")
  fits <- list()
  inner <- home$boot_cluspca
  environment(inner) <- list2env(parent = home, list(cluspca = function(...) {
    fit <- home$cluspca(...)
    fits[[length(fits) + 1]] <<- lapply(fit[c("cluster", "attcoord")], unname)
    fit
  }))
  original <- home$global_bootclus
  environment(original) <- list2env(list(boot_cluspca = inner), parent = home)
  c(original(data, ..., seed = seed), list(fits = fits))
}
