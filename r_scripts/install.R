# Installs the R originals that pyclustrd is proved against. Needs no root.
#
#   Rscript install.R            exactly the versions below
#   Rscript install.R --latest   whatever CRAN has now

wanted <- c(clustrd = "1.4.0", biplotbootGUI = "1.3", matlib = "1.0.1")
latest <- "--latest" %in% commandArgs(trailingOnly = TRUE)

if (identical(unname(getOption("repos")["CRAN"]), "@CRAN@")) chooseCRANmirror(ind = 1, local.only = TRUE)

lib <- .libPaths()[1]
if (file.access(lib, 2) != 0) {
  lib <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
  dir.create(lib, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(lib, .libPaths()))
}

# biplotbootGUI is a Tk program that never finishes loading without a display. It and matlib are
# therefore only unpacked, and the harness evaluates the few files that CDpca needs.
sources <- file.path(lib, "pyclustrd-originals")
folder_of <- function(package) file.path(if (package == "clustrd") lib else sources, package)

version_of <- function(package) {
  description <- file.path(folder_of(package), "DESCRIPTION")
  if (file.exists(description)) read.dcf(description, "Version")[[1]] else "none"
}

fetch <- function(package) {
  if (package == "clustrd") return(install.packages(package, lib = lib, quiet = TRUE))
  archive <- download.packages(package, tempdir(), type = "source", quiet = TRUE)[, 2]
  unlink(folder_of(package), recursive = TRUE)
  untar(archive, exdir = sources)
}

for (package in names(wanted)) {
  if (latest || version_of(package) != wanted[[package]]) fetch(package)
  found <- version_of(package)
  if (found == "none") stop(package, " could not be installed", call. = FALSE)
  if (!latest && found != wanted[[package]]) {
    stop("CRAN now has ", package, " ", found, ", and pyclustrd is proved against ", wanted[[package]],
         ". Pass --latest to use it anyway.", call. = FALSE)
  }
  cat(package, found, "\n")
}
