# R has no defaults for maxit and r, so these are the port's. The plot is never drawn.
function(data, class_ = NULL, ..., maxit = 100, r = 30, cdpcaplot = FALSE) {
  load_cdpca()(data, class = class_, ..., maxit = maxit, r = r, cdpcaplot = FALSE)
}
