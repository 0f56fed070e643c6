# Watching the calls of a function without changing what they compute.
#
# A watched function calls itself again by Recall, which keeps its call and its caller as they were. The second
# frame does the work. Each of its arguments forces the first frame's when R needs it and no sooner, and tells us.

busy <- FALSE # a watched function is at its own work, so that any call now is its own and not the script's

# `original` with a body that reports each call. `default` is its default method, if it is generic.
# `stream()` describes the random stream. `begin(frame, caller)` gives NULL to let a call pass, or else a function
# that is given the report when the call ends, however it ends.
watched <- function(name, original, default, stream, begin) {
  recalled <- FALSE
  watch <- NULL
  is_first <- function(frame, caller) {
    if (recalled) return(recalled <<- FALSE)
    if (busy || is.null(finish <- begin(frame, caller))) return(FALSE)
    method <- if (!is.null(default)) other_method(name, original, default, frame, caller)
    watch <<- new_watch(original, frame, caller, stream, method, finish)
    if (is.null(method)) return(TRUE)
    # Another method may read its arguments as code, so it gets the very ones that the script gave.
    do.call(on.exit, list(as.call(list(watch$end)), add = TRUE), envir = frame)
    FALSE
  }
  again <- function(frame) {
    own <- watch
    on.exit(own$end())
    busy <<- recalled <<- TRUE
    withCallingHandlers(do.call(Recall, own$stand_ins, envir = frame), error = own$error, warning = own$warning)
  }

  data <- as.name(names(formals(original))[1])
  dispatched <- if (!is.null(default)) bquote(if (!missing(.(data))) .(data)) # as UseMethod is about to
  body(original) <- bquote({
    .(dispatched)
    if (.(is_first)(environment(), parent.frame())) .(again)(environment()) else .(body(original))
  })
  original
}

# The name of the method that a generic is about to call, unless that is R's own default.
other_method <- function(name, original, default, frame, caller) {
  data <- names(formals(original))[1]
  if (is_missing(data, frame)) return(NULL)
  for (class in c(.class2(frame[[data]]), "default")) {
    method <- utils::getS3method(name, class, optional = TRUE, envir = caller)
    if (!is.null(method)) return(if (!identical(method, default)) paste0(name, ".", class))
  }
}

is_missing <- function(variable, frame) eval(call("missing", as.name(variable)), frame)

# The code of each argument that the call gave, under the variable that holds it: a formal's name, or ..1 and so on.
given_code <- function(original, frame) {
  formal <- formals(original)
  code <- sapply(setdiff(names(formal), "..."), simplify = FALSE, function(variable) {
    eval(call("substitute", as.name(variable)), frame)
  })
  is_left_out <- function(variable) is_missing(variable, frame) && identical(code[[variable]], formal[[variable]])
  code <- code[!vapply(names(code), is_left_out, NA)]
  dots <- if ("..." %in% names(formal)) as.list(eval(quote(substitute(list(...))), frame))[-1]
  variables <- c(names(code), sprintf("..%d", seq_along(dots)))
  tags <- c(names(code), if (is.null(names(dots))) character(length(dots)) else names(dots))
  list(code = stats::setNames(c(code, dots), variables), tags = stats::setNames(tags, variables))
}

# The value of code that only spells out constants and global variables, in a list. Other code could do anything.
plain_value <- function(code, caller) {
  variables <- all.vars(code)
  if (!all(all.names(code) %in% c(variables, "c", ":", "-", "("))) return(NULL)
  if (length(variables) && !identical(caller, globalenv())) return(NULL)
  tryCatch(list(eval(code, as.list(mget(variables, globalenv(), inherits = TRUE)), baseenv())), condition = function(problem) NULL)
}

# All that is learnt of one call.
new_watch <- function(original, frame, caller, stream, method, finish) {
  given <- given_code(original, frame)
  present <- Filter(function(variable) !is_missing(variable, frame), names(given$code))
  values <- list()
  if (!is.null(method)) values[present[1]] <- list(frame[[present[1]]])
  start <- before <- stream()
  forcing <- error <- NULL
  warnings <- interleaved <- character()

  entering <- function(variable) {
    busy <<- FALSE
    forcing <<- variable
    before <<- stream()
  }
  forced <- function(variable, value) {
    after <- stream()
    if (identical(before, start)) {
      start <<- after # as if the argument had been computed before the call
    } else if (!identical(before, after)) {
      interleaved <<- c(interleaved, given$tags[[variable]])
    }
    values[variable] <<- list(value)
    forcing <<- NULL
    busy <<- TRUE
    value
  }
  # No function of ours is running while the script's code is, so its errors name the call that they always did.
  stand_in <- function(variable) {
    symbol <- as.name(variable)
    if (variable %in% present) return(bquote({ .(entering)(.(variable)); .(symbol); .(forced)(.(variable), .(symbol)) }))
    if (identical(given$code[[variable]], quote(expr = ))) quote(expr = ) else symbol
  }

  end <- function() {
    busy <<- FALSE
    result <- returnValue(frame)
    unused <- setdiff(present, names(values))
    for (variable in setdiff(unused, forcing)) {
      if (!is.null(value <- plain_value(given$code[[variable]], caller))) values[variable] <- value
    }
    known <- intersect(present, names(values))
    finish(list(
      arguments = stats::setNames(values[known], given$tags[known]),
      unused = if (is.null(method)) given$tags[unused],
      unknown = given$tags[setdiff(present, known)],
      interleaved = interleaved,
      method = method,
      start = start,
      end = stream(),
      result = if (!identical(result, frame)) list(result),
      error = error,
      warnings = warnings
    ))
  }

  list(
    stand_ins = stats::setNames(lapply(names(given$code), stand_in), given$tags),
    error = function(condition) if (is.null(forcing)) error <<- conditionMessage(condition),
    warning = function(condition) {
      if (is.null(forcing)) warnings <<- utils::head(union(warnings, conditionMessage(condition)), 20)
    },
    end = end
  )
}
