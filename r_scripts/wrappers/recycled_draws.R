# runif and rnorm with vectors of parameters, some of which leave nothing to draw, in one stream.
function(n) {
  list(uniform = runif(n, c(0, 3, -1), c(3, 4)), normal = rnorm(n, c(0, 10), c(1, 0, 2)), then = sample(100, 3))
}
