library(condorcet)

product <- system.file("product/node_modules/condorcet-mcmc", package = "condorcet")
nature <- file.path(product, "examples/nature.csv")
answers <- read.csv(nature, row.names = 1, check.names = FALSE)

# A frame gives the numbers of the command.
words <- c(file.path(product, "dist/src/cli/main.js"), "fit", nature, "--seed", 1, "--chains", 16, "--json")
printed <- jsonlite::fromJSON(processx::run("node", words)$stdout)
fit <- condorcet_fit(answers, seed = 1, chains = 16)
stopifnot(
  identical(fit$result$items, printed$items),
  isTRUE(all.equal(fit$respondents$ability_mean, printed$respondents$ability$mean, tolerance = 1e-14)),
  grepl("Is a whale a mammal?", condorcet:::repr_html.condorcet(fit), fixed = TRUE)
)

# Row names that are numbers are ids too.
numbered <- data.frame(answers, row.names = 100L + seq_len(nrow(answers)))
stopifnot(condorcet_call("inspect", numbered)$first$respondent[1] == "101")

# Errors name the arguments.
refusal <- function(...) tryCatch(condorcet_fit(answers, ...), condorcet_input_error = conditionMessage)
stopifnot(
  grepl("`time_limit`", refusal(time_limit = -1)),
  grepl('"nowhere"', refusal(known = c(nowhere = "yes"))),
  grepl('"nobody"', refusal(exclude = "nobody"))
)

# Ordered factors are levels.
scale <- c("meh", "fair", "grand")
ratings <- as.data.frame(lapply(1:8, function(item) {
  ordered(scale[pmin(3, item %% 3 + 1 + (1:6 == item))], scale)
}), col.names = paste0("q", 1:8))
stopifnot(suppressWarnings(condorcet_fit(ratings, chains = 4, draws = 20))$result$model == "ltrm")

# An interrupt stops the fit.
if (.Platform$OS.type == "unix") {
  interrupter <- processx::process$new("sh", c("-c", paste("sleep 3; kill -INT", Sys.getpid())))
  took <- system.time(ending <- tryCatch(condorcet_fit(answers, warmup = 1e7, time_limit = 200), interrupt = function(...) "stopped"))
  stopifnot(identical(ending, "stopped"), took[["elapsed"]] < 60)
}
