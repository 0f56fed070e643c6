function(data, ...) list(x = base::scale(data, ...))
