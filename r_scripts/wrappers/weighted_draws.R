# `sample` with `prob`, with and without replacement, in one stream.
function(prob, n) {
  list(
    with_replacement = sample(length(prob), 50, replace = TRUE, prob = prob),
    without_replacement = sample(length(prob), n, prob = prob)
  )
}
