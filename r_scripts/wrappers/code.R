# Runs users' code at top level, in an R that is used only once. `wanted` are the packages of its recording.
# The code may give any name a new meaning, so this function looks past the global environment.
run <- function(code, inputs, folder, wanted, tools) {
  setwd(folder)
  # Forks of one R would share its tempdir(). What must outlast a call lies beside that folder.
  beside <- paste0(tempdir(), "-kept")
  dir.create(beside, showWarnings = FALSE)
  unlink(tempdir(), recursive = TRUE)
  own <- tempdir(check = TRUE)
  on.exit(unlink(own, recursive = TRUE))
  .libPaths(c(globalenv()$served_library(beside), .libPaths()))
  options(device = function(...) grDevices::pdf(NULL))
  rm(list = ls(globalenv()), envir = globalenv())
  list2env(inputs, globalenv())
  sys.source(file.path(tools, "reads.R"), environment())
  files_read <- watch_reads(file.path(beside, "reads"))
  before <- loadedNamespaces()
  compiler::enableJIT(3) # as under Rscript
  answer <- tryCatch(
    list(value = eval(parse(text = code, keep.source = FALSE, encoding = "UTF-8"), globalenv())),
    error = function(error) {
      if (inherits(error, "packageNotFoundError")) wanted <<- c(error$package, wanted)
      list(error = conditionMessage(error))
    }
  )
  compiler::enableJIT(0)
  loaded <- sort(setdiff(loadedNamespaces(), before), method = "radix")
  c(answer, list(
    files = files_read(),
    versions = sapply(loaded, function(package) getNamespaceVersion(package)[[1]], simplify = FALSE),
    lacking = as.list(Filter(function(package) !nzchar(system.file(package = package)), unique(unlist(wanted))))
  ))
}
environment(run) <- baseenv()
run
