# The mended fits that tuneclus and the bootstraps make.
mend <- function() {
  fitters <- c(
    RKM = "cluspca", FKM = "cluspca", mixedRKM = "cluspcamix", mixedFKM = "cluspcamix",
    clusCA = "clusmca", iFCB = "clusmca", MCAk = "clusmca"
  )
  known <- c("rKM", "fKM", "mixedrKM", "mixedfKM", "CLUSCA", "CLUSca", "IFCB", "MCAK", "mcaK", tolower(names(fitters)))
  defaults <- list(center = TRUE, scale = TRUE, rotation = "none", alphak = 0.5, method = "mixedRKM")

  # The method as R spells it, its function, and a `fit` with all of the call's `arguments` that apply to that.
  # `dropped` are those that R does not pass to a fit of categories.
  function(method, arguments, dropped) {
    method <- spelt(method, names(fitters), known)
    fitter <- fitters[[method]]
    own <- if (fitter == "clusmca") "alphak"[method == "MCAk"] else c("alpha", "center", "scale", "rotation")
    arguments <- c(arguments[names(arguments) %in% c("nstart", "smartStart", own)], method = method)
    for (name in intersect(names(arguments), dropped)) {
      matters <- fitter == "cluspcamix" || name == "alphak"
      if (matters && !identical(arguments[[name]], defaults[[name]])) fault("dropped-arguments")
    }
    fit <- function(data, nclus, ndim, seed) {
      do.call(mended_wrapper(fitter), c(list(data, nclus, ndim, seed = seed), arguments))
    }
    list(method = method, fitter = fitter, fit = fit)
  }
}
