function(data, ..., seed = NULL) clustrd::cluspca(data, ..., seed = seed)
