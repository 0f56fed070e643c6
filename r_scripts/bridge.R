# The R end of the bridge: runs one wrapper, and returns its error and warnings as values.

local({
  wrappers <- new.env()
  most_warnings <- 20

  function(script, arguments, seed) {
    warnings <- character()
    keep <- function(warning) {
      warnings <<- head(union(warnings, conditionMessage(warning)), most_warnings)
      invokeRestart("muffleWarning")
    }
    # Wrappers are kept by their text, so that R compiles each once and still sees an edit.
    run <- function() {
      text <- readLines(script, encoding = "UTF-8", warn = FALSE)
      if (!identical(wrappers[[script]]$text, text)) {
        wrapper <- eval(parse(text = text, encoding = "UTF-8"), new.env(parent = globalenv()))
        wrappers[[script]] <- list(text = text, wrapper = wrapper)
      }
      call_seeded(wrappers[[script]]$wrapper, arguments, seed)
    }
    began <- proc.time()[["elapsed"]]
    result <- tryCatch(
      list(value = withCallingHandlers(run(), warning = keep)),
      error = function(error) list(error = conditionMessage(error))
    )
    c(result, list(warnings = as.list(warnings), seconds = proc.time()[["elapsed"]] - began, next_draw = runif(1)))
  }
})
