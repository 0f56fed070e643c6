# Tables with factors, for the mended wrappers.
mend <- function() {
  indicators <- function(column, levels) outer(as.character(column), levels, "==") + 0

  list(
    # The table as cluspcamix can take it.
    mixed = function(data) {
      data <- data.frame(data, stringsAsFactors = TRUE)
      flags <- vapply(data, is.logical, TRUE)
      if (any(flags)) fault("logical-column")
      data[flags] <- lapply(data[flags], factor)
      droplevels(data)
    },

    # The table as clusmca can take it.
    factors = function(data) {
      data <- data.frame(data, stringsAsFactors = TRUE)
      if (!identical(droplevels(data), data)) fault("unused-level")
      data[] <- lapply(data, factor)
      data
    },

    most_axes = function(data) {
      sum(vapply(data, function(column) if (is.factor(column)) length(unique(column)) - 1 else 1, 1))
    },

    # Rows of numbers and indicators, in the columns of the table from which they were made.
    decoded = function(rows, table) {
      rows <- data.matrix(rows)
      numeric <- !vapply(table, is.factor, TRUE)
      table[numeric] <- as.data.frame(rows[, seq_len(sum(numeric)), drop = FALSE])
      last <- sum(numeric)
      for (at in which(!numeric)) {
        own <- last + seq_len(nlevels(table[[at]]))
        table[[at]][] <- levels(table[[at]])[max.col(rows[, own, drop = FALSE], "first")]
        last <- max(own)
      }
      table
    },

    # A function that codes any rows as a fit of `data` codes its own. A level that `data` lacks gives zeros.
    coder = function(data, center, scale, divisor) {
      function(rows) {
        do.call(cbind, Map(data, rows, center, scale, f = function(fitted, column, center, scale) {
          if (!is.factor(fitted)) {
            middle <- if (isTRUE(center)) mean(fitted) else center
            return((column - middle) / if (isTRUE(scale)) sqrt(sum((fitted - middle)^2) / divisor) else scale + !scale)
          }
          shares <- colMeans(indicators(fitted, levels(fitted)))
          marks <- indicators(column, levels(fitted))
          base::scale(marks, shares, sqrt(shares)) * rowSums(marks)
        }))
      }
    }
  )
}
