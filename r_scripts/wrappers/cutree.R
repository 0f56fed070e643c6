# `data` holds the fields of an hclust object.
function(data, ...) list(cluster = stats::cutree(data, ...))
