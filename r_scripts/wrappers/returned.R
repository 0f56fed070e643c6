# What a script got from a ported function, in the form in which the `wrapper` of that function gives it.
# A wrapper that changes the form of R's result does so in a function named `shaped`.
function(file, wrapper) {
  home <- new.env(parent = globalenv())
  sys.source(wrapper, home)
  get0("shaped", home, inherits = FALSE, ifnotfound = identity)(readRDS(file))
}
