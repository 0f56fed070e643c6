# Notes which of the user's files R reads. Source this into an environment that looks past the global one.
#
# `watch_reads(log)` begins to watch, and gives a function that lists the files so far. Each has its absolute
# `path`, and the name that the code first gave it, as `given`. `log` is a file for the notes, so that those of
# forks, as in mclapply, are kept too.
#
# R's own readers open a connection. Those that packages have compiled do not, but they first ask R about the path.
# So a file counts if it is opened for reading before it is written, or is asked about and never written.

watch_reads <- function(log) {
  # The clock of files lags by up to a tick. Once it has caught up, `began` parts older files from newer ones.
  began <- Sys.time()
  while (file.create(log) && file.mtime(log) < began && Sys.time() < began + 0.05) Sys.sleep(0.001)
  is_untouched <- function(paths) {
    info <- file.info(paths, extra_cols = FALSE)
    now <- unclass(Sys.time())
    is_new <- function(time) unclass(time) >= unclass(began) & unclass(time) <= now
    info$isdir %in% FALSE & !is_new(info$mtime) & !is_new(info$ctime)
  }

  is_inside <- function(paths, folders) {
    folders <- paste0(normalizePath(folders[nzchar(folders)], "/", FALSE), "/")
    rowSums(outer(paths, folders, startsWith)) > 0
  }
  installed <- paste0(c(R.home(), .libPaths()), "/")

  busy <- FALSE # the notes use the very functions that are watched
  seen <- new.env()
  note <- function(given, mode = "") {
    if (busy || !is.character(given)) return()
    busy <<- TRUE
    on.exit(busy <<- FALSE)
    opened <- is.character(mode) && isTRUE(startsWith(mode, "r"))
    for (name in given[!is.na(given) & nchar(given, "bytes") < 4096]) {
      if (!any(startsWith(name, installed))) suppressWarnings(try(note_one(name, opened), silent = TRUE))
    }
  }
  note_one <- function(name, opened) {
    path <- path.expand(sub("^file://", "", name))
    if (!grepl("^([/\\\\]|[A-Za-z]:)", path)) path <- file.path(getwd(), path)
    if (isTRUE(seen[[path]] >= opened) || !is_untouched(path)) return()
    seen[[path]] <- opened
    cat(paste0(deparse1(list(given = name, path = path, opened = opened), ""), "\n"), file = log, append = TRUE)
  }

  # Makes `first` the first step of each function.
  prefix <- function(home, names, first) {
    for (name in names) {
      patched <- home[[name]]
      body(patched) <- call("{", as.call(c(note, first)), body(patched))
      unlockBinding(name, home)
      assign(name, patched, home)
      lockBinding(name, home)
    }
  }
  connections <- intersect(c("file", "gzfile", "bzfile", "xzfile", "zstdfile"), names(baseenv()))
  prefix(baseenv(), connections, alist(description, open))
  prefix(baseenv(), "unz", alist(description, "r"))
  prefix(baseenv(), c("file.exists", "file.info"), alist(c(...)))
  prefix(baseenv(), "file.access", alist(names))
  prefix(baseenv(), "path.expand", alist(path)) # normalizePath calls it
  # The readers of foreign, which comes with R, ask nothing first.
  setHook(packageEvent("foreign", "onLoad"), function(...) {
    readers <- paste0("read.", c("dbf", "dta", "mtp", "spss", "systat", "xport"))
    prefix(asNamespace("foreign"), readers, alist(file, "r"))
  })

  function() {
    busy <<- TRUE
    on.exit(busy <<- FALSE)
    notes <- lapply(parse(log, keep.source = FALSE), eval, baseenv())
    if (length(notes) == 0) return(list())
    paths <- vapply(notes, `[[`, "", "path")
    real <- normalizePath(paths, "/", FALSE)
    packages <- vapply(setdiff(loadedNamespaces(), "base"), getNamespaceInfo, "", "path") # renv links to these
    packages <- packages[dir.exists(file.path(packages, "Meta"))] # one that load_all() loads is the user's project
    system <- c("/etc", "/proc", "/sys", "/usr/lib", "/usr/share", "/var/db", Sys.getenv("TZDIR"))
    counts <- vapply(notes, `[[`, NA, "opened") | is_untouched(paths)
    counts <- counts & !is_inside(real, c(R.home(), .libPaths(), packages, system))
    lapply(notes[counts][!duplicated(real[counts])], `[`, c("given", "path"))
  }
}
