# A dist object comes as its fields.
points <- function(data) {
  if (is.data.frame(data) || !is.list(data)) return(data)
  structure(data$values, Size = data$Size, Labels = data$Labels, class = "dist")
}

mend <- function() {
  function(data, centers, ..., iter_max = 10, algorithm = "Hartigan-Wong") {
    data <- as.matrix(points(data))
    algorithm <- spelt(algorithm, c("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"))
    count <- if (length(centers) == 1) centers else NROW(centers)
    if (algorithm == "Hartigan-Wong" && count == NROW(data)) {
      fault("as-many-centres-as-rows")
      algorithm <- "MacQueen"
    }
    stats::kmeans(data, centers, iter.max = iter_max, ..., algorithm = algorithm)
  }
}

function(data, centers, ..., iter_max = 10) stats::kmeans(points(data), centers, iter.max = iter_max, ...)
