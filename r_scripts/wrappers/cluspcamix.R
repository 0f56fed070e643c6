mend <- function() {
  coding <- mended_wrapper("coding")
  best <- NULL

  # R keeps only the numeric variables' rows of the best start's loadings, and a rotation needs them all.
  keep <- function(loadings, frame) {
    best <<- list(loadings = as.matrix(loadings), coded = frame$data, shares = frame$prop, alpha = frame$alpha)
    loadings
  }

  unnamed <- function(coded) {
    if (nrow(coded) >= 700 && any(c("group", "trueOrd") %in% colnames(coded))) fault("column-named-group")
    colnames(coded) <- paste0("V", seq_len(ncol(coded)))
    coded
  }

  original <- among(mended_wrapper("descents")$descent(clustrd::cluspcamix), keep = keep, unnamed = unnamed) |>
    edited(cbind(QuantiAct, QualiAct), unnamed(.old)) |>
    edited(data.frame(A), keep(.old, environment())) |>
    edited(attlabs[-c(1:length(numAct))], attlabs[seq_along(attlabs) > length(numAct)]) |>
    edited(1:length(numAct), seq_along(numAct))

  function(data, nclus, ndim = NULL, method = "mixedRKM", alpha = NULL, rotation = "none", nstart = 100, ..., seed = NULL) {
    given <- coding$mixed(data)
    if (!any(vapply(given, is.numeric, TRUE))) fault("no-numeric-column")
    if (is.null(ndim)) {
      if (coding$most_axes(given) < nclus - 1) fault("default-ndim")
      ndim <- min(nclus - 1, coding$most_axes(given))
    }
    rotation <- if (tolower(rotation) == "none") "none" else spelt(rotation, c("varimax", "promax"))
    if (isTRUE(alpha == 1) && (nstart > 1 || ndim == coding$most_axes(given))) fault("tandem-starts-tie")
    fit <- original(given, nclus, ndim, method, alpha = alpha, nstart = nstart, ..., seed = seed)
    if (fit$criterion >= 1e12) fault("criterion-cap")
    fit$odata <- data.frame(data, stringsAsFactors = TRUE)
    if (nclus == 1) return(fit)
    if (best$alpha == 0 && !is.null(fit$attcatcoord)) {
      fault("indicator-null-space")
      levels <- tail(t(best$coded), length(best$shares))
      centroids <- as.matrix(fit$centroid)[fit$cluster, , drop = FALSE]
      fit$attcatcoord <- unname(levels %*% centroids / (nrow(given) * sqrt(best$shares)))
    }
    if (rotation != "none") fault("mixed-rotation")
    if (rotation != "none" && ndim > 1) {
      turn <- match.fun(rotation)(best$loadings)$rotmat
      for (name in intersect(c("obscoord", "attcoord", "attcatcoord", "centroid"), names(fit))) {
        fit[[name]] <- as.matrix(fit[[name]]) %*% turn
      }
    }
    fit
  }
}

function(data, ..., seed = NULL) clustrd::cluspcamix(data, ..., seed = seed)
