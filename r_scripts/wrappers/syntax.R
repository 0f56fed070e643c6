# Fails with R's own message unless the file parses.
function(file) invisible(length(parse(file, keep.source = FALSE)))
