# Rscript fit_classes.R DATA.csv CLASSES STARTS: prints the seconds of poLCA's fitting call, its CPU seconds, and its log-likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(poLCA))
codes <- read.csv(arguments[1])[, -1] + 1
formula <- as.formula(paste0("cbind(", paste(names(codes), collapse = ","), ") ~ 1"))
set.seed(1)
time <- system.time(fit <- poLCA(formula, codes, nclass = as.integer(arguments[2]), nrep = as.integer(arguments[3]), verbose = FALSE))
cat(sprintf("%.3f %.3f %.2f\n", time[["elapsed"]], time[["user.self"]] + time[["sys.self"]], fit$llik))
