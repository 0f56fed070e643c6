# Installs drclust, the C++ peer. Run it in the activated environment, which has the compilers.
if (!requireNamespace("drclust", quietly = TRUE)) {
  if (identical(unname(getOption("repos")["CRAN"]), "@CRAN@")) chooseCRANmirror(ind = 1, local.only = TRUE)
  install.packages("drclust", quiet = TRUE)
}
cat("drclust", format(packageVersion("drclust")), "\n")
