function(data, centers, ..., iter_max = 10) stats::kmeans(data, centers, iter.max = iter_max, ...)
