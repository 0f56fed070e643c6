# Makes up the tables in this folder. Each has a record that pyclustrd 0.1.0 (commit 3fe6a0e) wrote with
# `pyclustrd fit FILE -k 2 --like-r --seed 1 --json`, in which only the folder has been cut from "file".
# That version took 99 for a rating, and misread the three R files.
set.seed(2)
plain <- data.frame(x = round(rnorm(10), 2), y = round(rnorm(10), 2))
ratings <- c(1, 2, 99, 4, 5, 3, 99, 1, 2, 2)
write.csv(cbind(plain, rating = ratings), "codes.csv", row.names = FALSE)
saveRDS(cbind(plain, data.frame(x = ratings)), "repeated-name.rds")
plain$z <- structure(ratings, na_values = 99, class = c("haven_labelled_spss", "haven_labelled"))
saveRDS(plain, "declared-missing.rds")
bits <- writeBin(as.integer(rbind(c(4, 31, 250, 8, 8, 64, 17, 3, 45, 6), 0)), raw(), endian = "little")
plain$z <- structure(readBin(bits, "double", 10, endian = "little"), class = "integer64")
saveRDS(plain, "integer64.rds")
