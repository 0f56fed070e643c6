# Times one call on the matrix in `folder`, inside R and warm, and leaves the result there.
#
#   Rscript timed.R folder rows columns warm-up call

args <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(args[1], name)
source(file.path(Sys.getenv("R_SCRIPTS"), "originals.R"))
shape <- as.integer(args[2:3])
X <- matrix(readBin(path("data"), "double", prod(shape)), shape[1])
x <- as.data.frame(X)
CDpca <- function(...) load_cdpca()(..., cdpcaplot = FALSE)

# The seconds that a call spends in Fortran, which for cluspca is Hartigan-Wong alone.
in_fortran <- function(call) {
  Rprof(path("profile"), interval = 0.005)
  force(call)
  Rprof(NULL)
  profile <- summaryRprof(path("profile"))$by.self
  c(call, seconds = sum(profile[intersect(rownames(profile), c('".Fortran"', '"do_one"')), "self.time"]))
}

sink(nullfile())
eval(str2lang(args[4]))
set.seed(1)
seconds <- system.time(fit <- eval(str2lang(args[5])))[["elapsed"]]
sink()

found <- list(
  seconds = if (is.null(fit$seconds)) seconds else fit$seconds,
  labels = if (is.null(fit[["U"]])) fit[["cluster"]] else max.col(fit[["U"]]),
  loadings = if (is.null(fit[["A"]])) fit[["attcoord"]] else fit[["A"]],
  values = fit[["values"]]
)
for (name in names(found)) writeBin(as.double(found[[name]]), path(name))
