mend <- function() {
  uncorrected <- function(counts) {
    if (all(dim(counts) == 2)) fault("yates-correction")
    stats::chisq.test(counts, correct = FALSE)
  }
  original <- edited(clustrd::global_bootclus, min(ndim) > min(nclusrange), waived(.old, "global-many-dimensions"))
  inner <- mget(c("boot_cluspca", "boot_cluspcamix", "boot_clusmca"), asNamespace("clustrd"))
  mended_wrapper("bootstraps")("global", c("method", "alpha", "alphak"), function(mended) {
    do.call(among, c(original, lapply(inner, function(boot) among(mended(boot), chisq.test = uncorrected))))
  })
}

function(data, ..., seed = NULL) clustrd::global_bootclus(data, ..., seed = seed)
