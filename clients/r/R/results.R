# Fits and comparisons, as data frames and a report.

condorcet_fit <- function(data, ..., out = tempfile("condorcet")) {
  fit <- saved("fit", data, list(...), out)
  for (name in c("items", "respondents")) {
    path <- file.path(fit$folder, paste0(name, ".csv"))
    table <- utils::read.csv(path, check.names = FALSE, na.strings = "", fileEncoding = "UTF-8-BOM")
    # The file guards texts against spreadsheets, and a reader takes "007" for a number.
    texts <- intersect(c("id", "answer", "majority"), names(table))
    table[texts] <- fit$result[[name]][texts]
    fit[[name]] <- table
  }
  fit$usable <- fit$result$trust$usable
  structure(fit, class = c("condorcet_fit", "condorcet"))
}

condorcet_compare <- function(data, ..., out = tempfile("condorcet")) {
  comparison <- saved("compare", data, list(...), out)
  comparison$models <- jsonlite::flatten(comparison$result$models)
  structure(comparison, class = c("condorcet_comparison", "condorcet"))
}

saved <- function(name, data, options, out) {
  # Ordered factors are levels, if most columns have the same.
  ordered <- if (is.data.frame(data)) lapply(Filter(is.ordered, data), levels)
  usual <- Filter(function(own) 2 * sum(ordered %in% list(own)) > length(data), ordered)
  if (length(usual) > 0 && is.null(options$ordinal)) options$ordinal <- usual[[1]]
  result <- do.call(condorcet_call, c(list(name, data, out = out), options))
  list(result = result, folder = normalizePath(out))
}

condorcet_draws <- function(fit, ...) {
  path <- tempfile(fileext = ".csv")
  on.exit(unlink(path))
  condorcet_call("exportDraws", fit$folder, out = path, ...)
  posterior::as_draws_df(utils::read.csv(path, check.names = FALSE, fileEncoding = "UTF-8-BOM"))
}

condorcet_report <- function(x) {
  getOption("viewer", utils::browseURL)(file.path(x$folder, "report.html"))
}

predict.condorcet_fit <- function(object, newdata, ...) {
  condorcet_call("predict", object$folder, newdata, ...)
}

print.condorcet_fit <- function(x, ...) {
  trust <- x$result$trust
  writeLines(strwrap(in_r(c(paste0("Fit of ", x$result$model, ". ", trust$verdict), trust$reasons$message))))
  invisible(x)
}

print.condorcet_comparison <- function(x, ...) {
  writeLines(strwrap(x$result$choice$verdict))
  invisible(x)
}

repr_html.condorcet <- function(obj, ...) {
  page <- paste(readLines(file.path(obj$folder, "report.html"), encoding = "UTF-8"), collapse = "\n")
  escapes <- c("&" = "&amp;", '"' = "&quot;", "<" = "&lt;", "\n" = "&#10;")
  for (mark in names(escapes)) page <- gsub(mark, escapes[[mark]], page, fixed = TRUE)
  paste0(
    '<iframe srcdoc="', page, '" sandbox="allow-scripts allow-downloads" ',
    'title="The report" style="width: 100%; height: 80vh; border: 0"></iframe>'
  )
}

knit_print.condorcet <- function(x, ...) {
  if (!knitr::is_html_output()) {
    return(knitr::normal_print(x))
  }
  knitr::raw_html(repr_html.condorcet(x))
}
