# The tree of each method, from the data as they are and scaled.
function(data) {
  methods <- c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
  lapply(list(raw = stats::dist(data), scaled = stats::dist(scale(data))), function(d) {
    sapply(methods, function(method) stats::hclust(d, method)[c("merge", "height", "order")], simplify = FALSE)
  })
}
