# The analyses of J. C. Borges Soares, "Perfecting the Use of Clustering and Dimension Reduction"
# (Erasmus University Rotterdam, 2020), run with the R originals. `pyclustrd thesis` is its twin.
#
#   Rscript thesis.R [DIR]    print the tables, and write them as CSV files into a new folder DIR
#
# Run install.R first.

out <- commandArgs(trailingOnly = TRUE)[1]
if (!is.na(out) && file.exists(out)) stop(out, " exists already: name a new folder", call. = FALSE)

script <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
read_fixture <- function(name) {
  read.csv(file.path(dirname(script), "..", "fixtures", "thesis", name), row.names = NULL)
}

suppressPackageStartupMessages(library(clustrd))
source(file.path(dirname(script), "originals.R"))
CDpca <- load_cdpca()

quietly <- function(fit) {
  capture.output(invisible(fit))
  fit
}

loadings_table <- function(loadings, data) {
  matrix(loadings, ncol(data), dimnames = list(names(data), paste0("Dim.", seq_len(ncol(loadings)))))
}

variance_table <- function(pca) {
  eigenvalue <- pca$sdev^2
  data.frame(eigenvalue, percent = 100 * eigenvalue / sum(eigenvalue), row.names = colnames(pca$x))
}

# The simulated data. Every analysis starts from the random state that drawing the noise leaves.
simulated <- read_fixture("simulated_as_printed.csv")
set.seed(27)
for (column in 3:6) simulated[[column]] <- rnorm(42, 0, 6)
after_noise <- .Random.seed
rewind <- function() assign(".Random.seed", after_noise, envir = globalenv())
truth <- ifelse(simulated$V2 > 3, 2, ifelse(simulated$V1 > 3, 3, 1))

count_misplaced <- function(cluster) {
  matchings <- list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
  min(sapply(matchings, function(class_of) sum(class_of[cluster] != truth)))
}

pca <- prcomp(simulated, scale. = TRUE)
clusters <- list(kmeans = kmeans(simulated, 3)$cluster)
rewind()
for (count in 2:5) {
  clusters[[paste0("tandem_", count)]] <- kmeans(pca$x[, 1:count], 3, iter.max = 1000)$cluster
}
rewind()
fkm <- quietly(cluspca(simulated, 3, 2, method = "FKM", center = FALSE, scale = FALSE))
rewind()
cdpca <- quietly(CDpca(simulated, P = 3, Q = 2, maxit = 100, r = 30, cdpcaplot = FALSE))
clusters <- c(clusters, list(fkm = fkm$cluster, cdpca = max.col(cdpca$U, "first")))

tables <- list(
  table_1 = variance_table(pca),
  table_2 = loadings_table(fkm$attcoord, simulated),
  table_3 = loadings_table(cdpca$A, simulated),
  misplaced = data.frame(misplaced = sapply(clusters, count_misplaced))
)
objectives <- c(table_2 = fkm$criterion, table_3 = cdpca$F)

# The economies, in 7 clusters and 4 dimensions.
economies <- read_fixture("economies.csv")[-(1:2)]
pca <- prcomp(economies, scale. = TRUE)
set.seed(2101)
tandem <- kmeans(pca$x[, 1:4], 7, iter.max = 1000)
set.seed(2101)
fkm <- quietly(cluspca(economies, 7, 4, method = "FKM", nstart = 100))
set.seed(2101)
cdpca <- quietly(CDpca(economies, P = 7, Q = 4, maxit = 1000, r = 30, cdpcaplot = FALSE))

# Table 7b came from the starts of an older clustrd, so it is checked as a solution: take the best
# partition in the published subspace, and then the subspace with the least spread within its clusters.
standardised <- scale(economies)
set.seed(2101)
published <- as.matrix(read_fixture("published/table_7b.csv")[-1])
partition <- kmeans(standardised %*% published, 7, iter.max = 1000, nstart = 1000)$cluster
within <- eigen(crossprod(standardised - apply(standardised, 2, ave, partition)), symmetric = TRUE)
tightest <- ncol(economies) - 0:3

tables <- c(tables, list(
  table_6 = variance_table(pca)["eigenvalue"],
  table_7a = loadings_table(pca$rotation[, 1:4], economies),
  table_7b = loadings_table(within$vectors[, tightest], economies),
  table_7c = loadings_table(cdpca$A, economies),
  objectives = data.frame(objective = c(
    objectives,
    table_7a = tandem$tot.withinss, table_7b = sum(within$values[tightest]), table_7c = cdpca$F,
    fkm_today = fkm$criterion
  ))
))

print(lapply(tables, round, 5))
if (!is.na(out)) {
  dir.create(out, recursive = TRUE)
  for (name in names(tables)) write.csv(tables[[name]], file.path(out, paste0(name, ".csv")))
}
