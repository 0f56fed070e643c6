# What a script holds, read without running it: its statements, its calls and the functions that it names.

outline_of <- function(script) {
  # Columns are counted in bytes unless the encoding is named, and the text of calls is then cut in the wrong place.
  parsed <- parse(script, keep.source = TRUE, encoding = if (l10n_info()[["UTF-8"]]) "UTF-8" else "unknown")
  tokens <- utils::getParseData(parsed)
  if (is.null(tokens)) tokens <- utils::getParseData(parse(text = "NULL", keep.source = TRUE))[0, ]
  # Brackets also follow `function`, `if` and `for`, which do no harm here.
  spans <- tokens[tokens$id %in% tokens$parent[tokens$token %in% c("'('", "PIPE")] & tokens$token == "expr", ]
  calls <- lapply(utils::getParseText(tokens, spans$id), function(text) {
    tryCatch(str2lang(paste0("(", text, ")"))[[2]], error = function(error) NULL) # `_` needs its pipe
  })
  list(
    statements = tokens[tokens$parent == 0 & !tokens$terminal & tokens$token != "exprlist", c("line1", "line2")],
    calls = calls,
    heads = vapply(calls, head_of, ""),
    spans = spans[c("line1", "line2")],
    code = as.list(parse(script, keep.source = FALSE))
  )
}

head_of <- function(call) {
  if (!is.call(call) || !is.language(call[[1]])) return("")
  if (is.name(call[[1]])) as.character(call[[1]]) else deparse(call[[1]], nlines = 1)
}

# The first of these calls that the script spells out, or else the statement, with its first and last line.
place_of <- function(outline, calls, statement) {
  statement <- min(statement, nrow(outline$statements))
  current <- c(outline$statements$line1[statement], outline$statements$line2[statement])
  for (call in calls) {
    found <- Filter(function(at) identical(outline$calls[[at]], call), which(outline$heads == head_of(call)))
    first <- outline$spans$line1[found]
    found <- c(found[first >= current[1] & first <= current[2]], found)
    if (length(found)) return(list(call = call, lines = c(outline$spans$line1[found[1]], outline$spans$line2[found[1]])))
  }
  list(call = outline$code[[statement]], lines = current)
}

# The functions that these scripts call and do not define, each with its package.
functions_called <- function(outlines) {
  called <- defined <- character()
  appliers <- c("apply", "lapply", "sapply", "vapply", "mapply", "tapply", "Map", "do.call", "aggregate", "ave", "by")
  walk <- function(code) {
    if (!is.call(code) && !is.pairlist(code)) return()
    parts <- as.list(code)
    parts <- parts[!vapply(parts, identical, NA, quote(expr = ))]
    head <- head_of(code)
    if (grepl("^[[:alpha:].][[:alnum:]._]*(:::?[^ ]+)?$|^%.+%$", head)) called <<- c(called, head)
    if (head %in% c("<-", "=", "<<-") && is.name(parts[[2]])) defined <<- c(defined, as.character(parts[[2]]))
    if (head == "function") defined <<- c(defined, names(code[[2]]))
    if (head %in% appliers) {
      passed <- vapply(Filter(is.name, parts[-1]), as.character, "")
      called <<- c(called, Filter(function(name) exists(name, globalenv(), mode = "function"), passed))
    }
    for (part in parts) walk(part)
  }
  for (outline in outlines) for (code in outline$code) walk(code)

  package_of <- function(name) {
    if (grepl("::", name)) return(sub("::.*", "", name))
    c(sub("^package:", "", utils::find(name, mode = "function")), "")[1]
  }
  called <- setdiff(called, c("function", "if", "for", "while", "repeat", "return"))
  packages <- vapply(called, package_of, "", USE.NAMES = FALSE)
  own <- packages == ".GlobalEnv" | (packages == "" & called %in% defined)
  unique(data.frame(package = packages, name = sub(".*::", "", called))[!own, ])
}
