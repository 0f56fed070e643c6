points <- data.frame(a = c(1, 2, 4, 8, 9, 15), b = c(3, 1, 5, 20, 26, 2), row.names = letters[1:6])
set.seed(2)
fit <- kmeans(points, 2)
groups <- cutree(hclust(dist(points)), 3)
