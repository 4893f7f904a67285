# Rscript fit_dina.R DATA.csv Q.csv: prints the seconds of CDM's fitting call, its CPU seconds, and its log-likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
tables <- lapply(arguments, function(file) as.matrix(read.csv(file)[, -1]))
din <- loadNamespace("CDM")$din
time <- system.time(fit <- din(tables[[1]], tables[[2]], progress = FALSE))
cat(sprintf("%.3f %.3f %.3f\n", time[["elapsed"]], time[["user.self"]] + time[["sys.self"]], fit$loglike))
