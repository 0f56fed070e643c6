function(data, ..., scale = FALSE, rank = NULL) stats::prcomp(data, ..., scale. = scale, rank. = rank)
