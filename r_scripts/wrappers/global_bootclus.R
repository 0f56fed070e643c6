mend <- function() {
  uncorrected <- function(counts) {
    if (all(dim(counts) == 2)) fault("yates-correction")
    stats::chisq.test(counts, correct = FALSE)
  }
  original <- edited(clustrd::global_bootclus, min(ndim) > min(nclusrange), waived(.old, "global-many-dimensions"))
  mended_wrapper("bootstraps")(
    "global",
    among(asNamespace("clustrd")$boot_cluspca, chisq.test = uncorrected),
    function(inner) among(original, boot_cluspca = inner)
  )
}

function(data, ..., seed = NULL) clustrd::global_bootclus(data, ..., seed = seed)
