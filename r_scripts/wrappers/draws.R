# One call of each of R's samplers that RRandom follows, in one stream.
function(n, size) {
  list(
    uniform = runif(n, -2, 5),
    normal = rnorm(n, 1, 6),
    with_replacement = sample(size, n, replace = TRUE),
    without_replacement = sample(size, min(n, size)),
    permutation = sample(n),
    seeds = round(2^31 * runif(n, -1, 1))
  )
}
