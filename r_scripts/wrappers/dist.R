shaped <- function(d) {
  fields <- c("Size", "Labels", "Diag", "Upper", "method", "p")
  c(list(values = as.vector(d)), sapply(fields, function(name) attr(d, name, exact = TRUE), simplify = FALSE))
}

as_fields <- function(data, ...) shaped(stats::dist(data, ...))

mend <- function() {
  metrics <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
  function(data, ..., method = "euclidean") as_fields(data, ..., method = spelt(method, metrics))
}

as_fields
