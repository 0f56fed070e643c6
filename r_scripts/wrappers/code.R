# Runs users' code at top level, in an R that is used only once. `wanted` are the packages of its recording.
# The code may give any name a new meaning, so this function looks past the global environment.
run <- function(code, inputs, folder, wanted) {
  setwd(folder)
  .libPaths(c(globalenv()$served_library(), .libPaths()))
  options(device = function(...) grDevices::pdf(NULL))
  rm(list = ls(globalenv()), envir = globalenv())
  list2env(inputs, globalenv())
  before <- loadedNamespaces()
  answer <- tryCatch(
    list(value = eval(parse(text = code, keep.source = FALSE, encoding = "UTF-8"), globalenv())),
    error = function(error) {
      if (inherits(error, "packageNotFoundError")) wanted <<- c(error$package, wanted)
      list(error = conditionMessage(error))
    }
  )
  loaded <- sort(setdiff(loadedNamespaces(), before), method = "radix")
  c(answer, list(
    versions = sapply(loaded, function(package) getNamespaceVersion(package)[[1]], simplify = FALSE),
    lacking = as.list(Filter(function(package) !nzchar(system.file(package = package)), unique(unlist(wanted))))
  ))
}
environment(run) <- baseenv()
run
