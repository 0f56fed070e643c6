shaped <- function(cluster) list(cluster = cluster)

# `data` holds the fields of an hclust object.
function(data, ...) shaped(stats::cutree(data, ...))
