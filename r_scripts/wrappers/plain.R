# R's side of each function that is declared by `declare_plain`. `.original` names it, as in "cluster::pam".

exported <- function(original) do.call(getExportedValue, as.list(strsplit(original, "::")[[1]]))

# An argument as R has it. Results and functions come as their fields: see parity/engine/objects.py.
built <- function(value) {
  if (is.double(value)) value[is.nan(value)] <- NA # which NaN stands for in Python
  if (is.data.frame(value)) value[] <- lapply(value, built)
  if (is.data.frame(value)) return(if (all(vapply(value, is.double, NA))) as.matrix(value) else value)
  if (!is.list(value) || is.null(names(value))) return(value)
  if (identical(names(value), "function")) {
    return(exported(paste0(if (value[[1]] %in% getNamespaceExports("stats")) "stats" else "cluster", "::", value[[1]])))
  }
  value <- stats::setNames(lapply(value, built), gsub("_", ".", names(value)))
  for (name in intersect(c("Labels", "labels", "order.lab"), names(value))) {
    counted <- identical(value[[name]], seq_along(value[[name]]) - 1L) # pandas' stand-in for no names
    value[name] <- list(if (length(value[[name]]) && !counted) as.character(value[[name]]))
  }
  has <- function(name) name %in% names(value)
  if (has("Size")) {
    classes <- c(if (has("Metric")) "dissimilarity", "dist")
    if (has("Metric")) value[c("Diag", "Upper")] <- lapply(value[c("Diag", "Upper")], function(flag) if (isTRUE(flag)) flag)
    return(do.call(structure, c(list(value$values), value[names(value) != "values"], list(class = classes))))
  }
  if (has("widths")) value$widths <- as.matrix(value$widths)
  if (has("id.med")) class(value) <- c("pam", "partition")
  if (has("ac") || has("dc")) class(value) <- c(if (has("ac")) "agnes" else "diana", "twins")
  value
}

# The arguments under R's names, in which a dot may stand where Python has an underscore or nothing.
called <- function(original, arguments) {
  definition <- get0(paste0(sub(".*::", "", original), ".default"), environment(exported(original)), ifnotfound = exported(original))
  formal <- names(formals(definition))
  at <- match(names(arguments), gsub(".", "_", sub("\\.$", "", formal), fixed = TRUE))
  names(arguments) <- ifelse(is.na(at), gsub("_", ".", names(arguments)), formal[at])
  names(arguments)[names(arguments) == "data"] <- formal[1]
  # The port's silhouette can take the data in place of their distances.
  if (!is.null(arguments[["data."]])) arguments <- c(arguments[names(arguments) != "data."], list(dist = cluster::daisy(arguments[["data."]])))
  lapply(arguments, built)
}

# By name, since R would copy the data into the result's `call`, and into the message of any error.
run <- function(original, arguments) {
  variables <- sapply(names(arguments), as.name, simplify = FALSE)
  eval(as.call(c(str2lang(original), variables)), arguments, baseenv())
}

# R's result with the fields of the port's. One that R leaves out, or has as an attribute, is there too.
shaped <- function(result) {
  fields <- function(value) {
    if (!inherits(value, "dist")) return(value)
    kept <- c("Size", "Labels", "Diag", "Upper", "method", "p", if (inherits(value, "dissimilarity")) c("Metric", "Types"))
    found <- sapply(kept, function(name) attr(value, name, exact = TRUE), simplify = FALSE)
    found[c("Diag", "Upper")] <- lapply(found[c("Diag", "Upper")], isTRUE)
    c(list(values = as.vector(value)), found)
  }
  if (inherits(result, "ggplot")) {
    best <- unlist(lapply(result$layers, function(layer) layer$data[["xintercept"]]), use.names = FALSE)
    method <- if (!is.null(result$data$gap)) "gap_stat" else if (is.null(best)) "wss" else "silhouette"
    return(list(data = result$data, method = method, best = best))
  }
  if (!is.list(result <- fields(result))) return(list(value = result))
  optional <- c(if (inherits(result, c("partition", "twins"))) "data", if (inherits(result, "twins")) "order.lab")
  kept <- setdiff(union(names(result), optional), c("call", "FUNcluster"))
  sapply(kept, function(name) fields(result[[name]]), simplify = FALSE)
}

# Each mend takes the arguments of a call, and gives those for which R answers what was asked.
mend <- function() {
  in_any_case <- function(arguments, name, choices) {
    if (is.character(arguments[[name]])) arguments[[name]] <- spelt(arguments[[name]], choices)
    arguments
  }
  of_twins <- function(a) {
    metric <- c("euclidean", "manhattan")[pmatch(tolower(a$metric), c("euclidean", "manhattan"))]
    if (isTRUE(a$metric != metric)) {
      fault("ignored-metric")
      a$metric <- metric
    }
    in_any_case(a, "method", c("average", "single", "complete", "ward", "weighted", "flexible", "gaverage"))
  }
  mends <- list(
    "stats::dist" = function(a) in_any_case(a, "method", c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")),
    "cluster::agnes" = of_twins,
    "cluster::diana" = of_twins,
    "stats::cutree" = function(a) {
      if (!inherits(a$tree, "twins") || !is.null(a$k) || !is.unsorted(a$tree$height)) return(a)
      fault("cut-by-banner")
      a$tree$height <- sort(a$tree$height)
      a
    },
    "cluster::pam" = function(a) {
      if (!identical(a$medoids, "random") || !is.null(a$nstart)) return(a)
      fault("random-medoids")
      c(a, nstart = 1)
    },
    "cluster::silhouette" = function(a) {
      if (!inherits(a$x, "partition") || length(a) == 1) return(a)
      fault("ignored-distances")
      widths <- run("cluster::silhouette", c(list(x = a$x$clustering), a[names(a) != "x"]))
      if (isTRUE(all.equal(sort(widths[, 3]), sort(unname(a$x$silinfo$widths[, 3])), tolerance = 1e-13))) return(a)
      rownames(widths) <- names(a$x$clustering)
      a$x$silinfo$widths <- cluster::sortSilhouette(widths)[, ]
      a
    },
    "cluster::daisy" = function(a) {
      if (!length(a$type)) return(a)
      fault("daisy-types")
      a$x <- as.data.frame(a$x)
      as_levels <- function(column, ordered) factor(column, levels(as.factor(column)), ordered = ordered)
      recodings <- list(
        factor = function(column) as_levels(column, FALSE),
        ordered = function(column) as_levels(column, TRUE),
        ordratio = function(column) as.integer(factor(column)),
        numeric = as.numeric,
        integer = as.numeric
      )
      for (key in intersect(names(a$type), names(recodings))) a$x[a$type[[key]]] <- lapply(a$x[a$type[[key]]], recodings[[key]])
      a
    }
  )
  function(..., .original) {
    arguments <- called(.original, list(...))
    # R's own default lists the choices, where there are some.
    for (name in intersect(names(arguments), names(formal <- formals(exported(.original))))) {
      choices <- if (is.call(formal[[name]]) && identical(formal[[name]][[1]], quote(c))) eval(formal[[name]])
      if (is.character(choices)) arguments <- in_any_case(arguments, name, choices)
    }
    shaped(run(.original, (mends[[.original]] %||% identity)(arguments)))
  }
}

function(..., .original) shaped(run(.original, called(.original, list(...))))
