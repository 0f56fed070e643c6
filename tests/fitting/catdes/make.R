# Makes up table.csv, and writes what FactoMineR's catdes (version 2.13) says of it to catdes.csv.
# Run it in this folder, with the benchmark's R: `make benchmark-setup` installs FactoMineR there.
set.seed(1)
cluster <- rep(1:3, c(70, 42, 8))
leaning <- function(levels, strength) {
  ifelse(runif(120) < strength, levels[cluster], sample(levels, 120, replace = TRUE))
}
table <- data.frame(
  cluster = cluster,
  price = round(rnorm(120, c(0, 9, 0)[cluster]), 2),
  taste = round(rnorm(120, 5000 + c(0, 0, 900)[cluster], 40)),
  brand = leaning(c("Acme", "Best", "Zest"), 0.8),
  age = round(rnorm(120, 40 + 3 * cluster, 9)),
  region = leaning(c("North", "South", "East", "West", NA), 0.3),
  member = runif(120) < 0.04
)
write.csv(table, "table.csv", row.names = FALSE)

table$cluster <- factor(table$cluster)
found <- FactoMineR::catdes(table, 1, proba = 1.1)
rows <- lapply(1:3, function(k) {
  numbers <- found$quanti[[k]][, c("Mean in category", "Overall mean", "v.test", "p.value")]
  categories <- found$category[[k]][, c("Mod/Cla", "Global", "v.test", "p.value")]
  categories[, 1:2] <- categories[, 1:2] / 100
  both <- rbind(numbers, categories)
  colnames(both) <- c("in_cluster", "overall", "test_value", "p_value")
  data.frame(cluster = k, name = rownames(both), both)
})
write.csv(do.call(rbind, rows), "catdes.csv", row.names = FALSE)
