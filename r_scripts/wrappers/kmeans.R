mend <- function() {
  function(data, centers, ..., iter_max = 10, algorithm = "Hartigan-Wong") {
    algorithm <- spelt(algorithm, c("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"))
    count <- if (length(centers) == 1) centers else NROW(centers)
    if (algorithm == "Hartigan-Wong" && count == NROW(data)) {
      fault("as-many-centres-as-rows")
      algorithm <- "MacQueen"
    }
    stats::kmeans(data, centers, iter.max = iter_max, ..., algorithm = algorithm)
  }
}

function(data, centers, ..., iter_max = 10) stats::kmeans(data, centers, iter.max = iter_max, ...)
