# Evaluates a reproducer of the register, with the names that its page promises.
function(code, data) {
  names <- list(eco = data, CDpca = load_cdpca(), fails = function(call) inherits(try(call, silent = TRUE), "try-error"))
  exported <- mget(getNamespaceExports("clustrd"), asNamespace("clustrd"))
  eval(parse(text = code), list2env(c(names, exported), parent = globalenv()))
}
