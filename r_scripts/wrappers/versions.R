# The version of R, or of one of the originals.
function(name) {
  if (name == "R") return(as.character(getRversion()))
  version <- read.dcf(file.path(original_folder(name), "DESCRIPTION"), "Version")[[1]]
  if (name == "clustrd") loadNamespace(name) # fails here, and not in the first case, if one of its imports is missing
  version
}
