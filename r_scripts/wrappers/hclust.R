shaped <- function(tree) c(tree[c("merge", "height", "order", "labels", "method")], list(dist_method = tree$dist.method))

# `data` holds the fields of a dist object, or is its bare vector.
as_fields <- function(data, ...) {
  if (!is.list(data)) data <- list(values = data, Size = floor(sqrt(2 * length(data))) + 1)
  d <- structure(data$values, Size = data$Size, Labels = data$Labels, method = data$method, class = "dist")
  shaped(stats::hclust(d, ...))
}

mend <- function() {
  methods <- c("ward", "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
  function(data, ..., method = "complete") as_fields(data, ..., method = spelt(method, methods))
}

as_fields
