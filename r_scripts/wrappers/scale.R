shaped <- function(scaled) list(x = scaled)

function(data, ...) shaped(base::scale(data, ...))
