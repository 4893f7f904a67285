# Rscript fit_2pl.R DATA.csv tam|mirt: prints the fitting call's seconds and its log-likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
responses <- as.matrix(read.csv(arguments[1])[, -1])
if (arguments[2] == "tam") {
  loadNamespace("TAM") -> peer
  time <- system.time(fit <- peer$tam.mml.2pl(responses, verbose = FALSE))
  reached <- -fit$deviance / 2
} else {
  suppressMessages(library(mirt))
  time <- system.time(fit <- mirt(responses, 1, "2PL", verbose = FALSE))
  reached <- extract.mirt(fit, "logLik")
}
cat(sprintf("%.3f %.3f\n", time[["elapsed"]], reached))
