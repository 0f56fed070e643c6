# The R end of the bridge: runs one wrapper, and returns its error, warnings and faults as values.
# `wrappers` is their folder.

function(wrappers) {
  loaded <- new.env()
  most_warnings <- 20

  # Wrappers are kept by their text, so that R compiles each once and still sees an edit.
  load_wrapper <- function(script, mended) {
    text <- readLines(script, encoding = "UTF-8", warn = FALSE)
    if (!identical(loaded[[script]]$text, text)) {
      home <- list2env(list(mended_wrapper = mended_wrapper), parent = globalenv())
      loaded[[script]] <- list(text = text, home = home, plain = eval(parse(text = text, encoding = "UTF-8"), home))
    }
    if (mended && is.null(loaded[[script]]$mended)) loaded[[script]]$mended <- loaded[[script]]$home$mend()
    loaded[[script]][[if (mended) "mended" else "plain"]]
  }
  mended_wrapper <- function(name) load_wrapper(file.path(wrappers, paste0(name, ".R")), TRUE)

  function(script, arguments, seed, mended) {
    warnings <- faults <- character()
    keep_warning <- function(warning) {
      warnings <<- head(union(warnings, conditionMessage(warning)), most_warnings)
      invokeRestart("muffleWarning")
    }
    keep_fault <- function(fault) faults <<- union(faults, conditionMessage(fault))
    run <- function() call_seeded(load_wrapper(script, mended), arguments, seed)
    began <- proc.time()[["elapsed"]]
    result <- tryCatch(
      list(value = withCallingHandlers(run(), warning = keep_warning, fault = keep_fault)),
      error = function(error) list(error = conditionMessage(error))
    )
    seconds <- proc.time()[["elapsed"]] - began
    c(result, list(warnings = as.list(warnings), faults = as.list(faults), seconds = seconds, next_draw = runif(1)))
  }
}
