# Tools for mending an original, so that the port can be compared in full where R is wrong.
#
# A wrapper may define `mend()`, which builds a function with the wrapper's own arguments. That function runs
# the original with each faulty step put right, and calls `fault` with the register's name for each step that it
# had to put right. The verdict on a call always begins with the original as it is.

fault <- function(name) {
  signalCondition(structure(class = c("fault", "condition"), list(message = name, call = NULL)))
  invisible()
}

# The function with the expression `old` replaced by `new`, in which `.old` stands for the one replaced.
edited <- function(original, old, new) {
  old <- substitute(old)
  new <- do.call(substitute, list(substitute(new), list(.old = old)))
  found <- FALSE
  replaced <- function(code) {
    if (identical(code, old)) {
      found <<- TRUE
      return(new)
    }
    for (at in seq_along(code)) if (is.call(code[[at]])) code[[at]] <- replaced(code[[at]])
    code
  }
  body(original) <- replaced(body(original))
  if (!found) stop("this version of the original cannot be mended: it has no ", deparse(old), call. = FALSE)
  original
}

# The choice that `value` spells or begins, in any letter case. R itself knows only the spellings in `known`.
spelt <- function(value, choices, known = choices) {
  at <- pmatch(value[1], choices)
  if (is.na(at)) at <- pmatch(tolower(value[1]), tolower(choices))
  if (is.na(at)) return(value)
  if (is.na(pmatch(value[1], union(choices, known)))) fault("letter-case")
  choices[at]
}

# The data, with other names for the columns that the original mistakes for its own.
renamed <- function(data, reserved, name) {
  clash <- colnames(data) %in% reserved
  if (any(clash)) {
    fault(name)
    colnames(data)[clash] <- paste0(colnames(data)[clash], ".of.the.user")
  }
  data
}

# The rows, with each that differs from an earlier one only by rounding made equal to it.
without_rounding <- function(rows, noise = 1e-12 * max(abs(rows))) {
  rows <- as.matrix(rows)
  near <- as.matrix(stats::dist(rows)) <= noise
  rows[max.col(near, "first"), , drop = FALSE]
}

# Stands in for the test of a refusal that has no grounds.
waived <- function(refuses, name) {
  if (refuses) fault(name)
  FALSE
}
