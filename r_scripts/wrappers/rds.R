# Reads a file of R's, or writes a value to it.
function(file, value) if (missing(value)) readRDS(file) else saveRDS(value, file)
