# local_bootclus, and the `reference` partition of all the rows, which it discards.
with_reference <- function(original) {
  reference <- NULL
  original <- among(original, clusterwiseScheme = function(whole, ...) {
    reference <<- list(cluster = unname(whole$cluster))
    asNamespace("clustrd")$clusterwiseScheme(whole, ...)
  })
  function(data, ..., seed = NULL) c(original(data, ..., seed = seed), list(reference = reference))
}

mend <- function() {
  inner <- edited(clustrd::local_bootclus, x[indextest[[b]], ], if (ncol(x) > 1) .old else { fault("local-one-column"); x })
  mended_wrapper("bootstraps")("local", c("method", "alpha"), function(mended) with_reference(mended(inner)))
}

with_reference(clustrd::local_bootclus)
