mend <- function() {
  original <- mended_wrapper("descents")$descent(clustrd::cluspca)

  function(data, nclus, ndim = NULL, alpha = NULL, method = "RKM", rotation = "none", nstart = 100, ..., seed = NULL) {
    if (is.null(ndim)) {
      if (ncol(data) < nclus - 1) fault("default-ndim")
      ndim <- min(nclus - 1, ncol(data))
    }
    method <- spelt(method, c("RKM", "FKM"), c("rkm", "rKM", "fkm", "fKM"))
    rotation <- if (tolower(rotation) == "none") "none" else spelt(rotation, c("varimax", "promax"))
    if (ndim == 1 && rotation != "none") {
      fault("rotation-of-one-axis")
      rotation <- "none"
    }
    if (isTRUE(alpha == 1) && (nstart > 1 || ndim == ncol(data))) fault("tandem-starts-tie")
    given <- if (nrow(data) < 700) data else renamed(data, c("group", "trueOrd"), "column-named-group")
    fit <- original(given, nclus, ndim, alpha, method, rotation = rotation, nstart = nstart, ..., seed = seed)
    if (fit$criterion >= 1e12) fault("criterion-cap")
    rownames(fit$attcoord) <- colnames(data)
    fit
  }
}

function(data, ..., seed = NULL) clustrd::cluspca(data, ..., seed = seed)
