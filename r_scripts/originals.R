# Finds the R originals where install.R put them.

original_folder <- function(package) {
  folders <- file.path(.libPaths(), if (package %in% c("biplotbootGUI", "matlib")) "pyclustrd-originals" else ".", package)
  found <- folders[file.exists(file.path(folders, "DESCRIPTION"))]
  if (length(found) == 0) stop("R lacks the package ", package, call. = FALSE)
  found[1]
}

# biplotbootGUI is a Tk program that never finishes loading without a display. This gives a temporary library
# in which a package of that name holds only CDpca and the three files of matlib that it needs, unaltered.
# It is NULL if those were never unpacked.
served_library <- function(folder = tempdir()) {
  package <- file.path(folder, "served", "biplotbootGUI")
  if (dir.exists(package)) return(dirname(package))
  folders <- tryCatch(lapply(c("matlib", "biplotbootGUI"), original_folder), error = function(error) NULL)
  if (is.null(folders)) return(NULL)
  files <- c(
    file.path(folders[[1]], "R", c("powerMethod.R", "len.R", "is_square.R")),
    file.path(folders[[2]], "R", c("CDpca.R", "CDpcaSummary.R"))
  )
  for (part in c("R", "Meta")) dir.create(file.path(package, part), recursive = TRUE)
  writeLines(unlist(lapply(files, readLines, warn = FALSE)), file.path(package, "R", "biplotbootGUI"), useBytes = TRUE)
  writeLines('exportPattern("^CDpca")', file.path(package, "NAMESPACE"))
  fields <- read.dcf(file.path(folders[[2]], "DESCRIPTION"), c("Package", "Version", "Title"))
  fields <- cbind(fields, Built = paste0("R ", getRversion(), "; ; ; ", .Platform$OS.type))
  write.dcf(fields, file.path(package, "DESCRIPTION"))
  built <- list(R = getRversion(), Platform = "")
  saveRDS(list(DESCRIPTION = fields[1, ], Built = built), file.path(package, "Meta", "package.rds"))
  dirname(package)
}

load_cdpca <- function() {
  for (package in c("matlib", "biplotbootGUI")) original_folder(package) # names the one that is missing
  loadNamespace("biplotbootGUI", served_library())$CDpca
}

# Starts R's default generator from a seed, or from the 625 words of a stream that is under way.
# One more word marks a stream that samples by rounding, of which R would warn.
start_stream <- function(seed) {
  kind <- if (length(seed) > 625) "Rounding" else "Rejection"
  suppressWarnings(set.seed(if (length(seed) == 1) seed, "Mersenne-Twister", "Inversion", kind))
  if (length(seed) > 1) {
    words <- suppressWarnings(as.integer(ifelse(seed >= 2^31, seed - 2^32, seed))) # -2^31 is stored as NA
    assign(".Random.seed", c(.Random.seed[1], words[1:625]), globalenv())
  }
}

# Calls a wrapper. One that has a `seed` of its own is given the seed as well.
call_seeded <- function(wrapper, arguments, seed) {
  start_stream(seed)
  if (length(seed) == 1 && "seed" %in% names(formals(wrapper))) arguments$seed <- seed
  do.call(wrapper, arguments)
}

# The unaltered function, run with these helpers in place of the functions of the same names that it calls.
among <- function(original, ...) {
  environment(original) <- list2env(list(...), parent = environment(original))
  original
}
