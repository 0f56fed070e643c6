as_fields <- function(data, ...) {
  d <- stats::dist(data, ...)
  fields <- c("Size", "Labels", "Diag", "Upper", "method", "p")
  c(list(values = as.vector(d)), sapply(fields, function(name) attr(d, name, exact = TRUE), simplify = FALSE))
}

mend <- function() {
  metrics <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
  function(data, ..., method = "euclidean") as_fields(data, ..., method = spelt(method, metrics))
}

as_fields
