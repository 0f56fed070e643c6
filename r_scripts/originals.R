# Finds the R originals where install.R put them.

# biplotbootGUI is a Tk program that never finishes loading without a display, so CDpca and the
# three files of matlib that it needs are evaluated, unaltered, from the unpacked sources.
original_folder <- function(package) {
  folders <- file.path(.libPaths(), if (package == "clustrd") "." else "pyclustrd-originals", package)
  found <- folders[file.exists(file.path(folders, "DESCRIPTION"))]
  if (length(found) == 0) stop("R lacks the package ", package, call. = FALSE)
  found[1]
}

load_cdpca <- local({
  loaded <- NULL
  function() {
    if (is.null(loaded)) {
      files <- c(
        file.path(original_folder("matlib"), "R", c("powerMethod.R", "len.R", "is_square.R")),
        file.path(original_folder("biplotbootGUI"), "R", c("CDpca.R", "CDpcaSummary.R"))
      )
      home <- new.env(parent = globalenv())
      for (file in files) sys.source(file, home)
      loaded <<- home
    }
    loaded$CDpca
  }
})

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
