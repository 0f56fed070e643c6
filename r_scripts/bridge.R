# The R end of the bridge: runs one wrapper, and returns its error, warnings and faults as values.
# `wrappers` is their folder.

function(wrappers) {
  # rpy2 starts R as if it were interactive, so the user's profile is read only now.
  options(keep.source = FALSE)
  profiles <- if (nzchar(Sys.getenv("R_PROFILE_USER"))) Sys.getenv("R_PROFILE_USER") else c(".Rprofile", "~/.Rprofile")
  for (profile in utils::head(profiles[file.exists(profiles)], 1)) try(source(profile))
  if (exists(".First", globalenv())) try(globalenv()$.First())
  .First.sys() # attaches the default packages, to which the profile may have added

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

  answer <- function(script, arguments, seed, mended, unit) {
    options(pyclustrd.unit = unit)
    warnings <- faults <- character()
    keep_warning <- function(warning) {
      if (getOption("warn") >= 2) return() # R goes on to make an error of it
      if (getOption("warn") >= 0) warnings <<- utils::head(union(warnings, conditionMessage(warning)), most_warnings)
      tryInvokeRestart("muffleWarning")
    }
    keep_fault <- function(fault) faults <<- union(faults, conditionMessage(fault))
    run <- function() call_seeded(load_wrapper(script, mended), arguments, seed)
    began <- as.numeric(Sys.time())
    result <- tryCatch(
      list(value = withCallingHandlers(run(), warning = keep_warning, fault = keep_fault)),
      error = function(error) list(error = conditionMessage(error))
    )
    seconds <- as.numeric(Sys.time()) - began
    c(result, list(warnings = as.list(warnings), faults = as.list(faults), seconds = seconds, next_draw = runif(1)))
  }

  local_zone <- function() {
    zone <- Sys.getenv("TZ") # first, since Sys.timezone() remembers its answer
    if (!nzchar(zone)) zone <- suppressWarnings(Sys.timezone())
    if (is.na(zone) || zone == "Etc/UTC") "UTC" else zone
  }

  # The cells of the value in `box` (numbers as their bits), the attributes that Python uses, and its type.
  prepared <- function(box) {
    if (!is.atomic(box[[1]]) && !is.list(box[[1]]) && typeof(box[[1]]) != "S4") {
      return(list(NULL, list(), class(box[[1]])[1]))
    }
    value <- box[[1]]
    if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
    if (inherits(value, "POSIXct") && !nzchar(c(attr(value, "tzone"), "")[1])) attr(value, "tzone") <- local_zone()
    if (is.pairlist(value)) value <- as.list(value)
    if (isS4(value) && !is.data.frame(value)) {
      slots <- methods::slotNames(class(value))
      value <- sapply(slots, methods::slot, object = value, simplify = FALSE)
    }
    kept <- attributes(value)
    kept <- kept[names(kept) %in% c("names", "dim", "dimnames", "class", "levels", "row.names", "tzone", "units", "tsp")]
    attributes(value) <- NULL
    cells <- switch(typeof(value), list = value, character = enc2utf8(value), writeBin(value, raw(), endian = "little"))
    list(cells, as.list(kept), typeof(value))
  }

  # Compiled now, or else each fork of this process would compile it for itself.
  list(function(request) do.call(answer, request), compiler::cmpfun(prepared))
}
