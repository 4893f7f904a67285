# Calls the library, through `condorcet call`.

# Their text is a path, if there is such a file.
file_options <- c("choices", "key", "known", "model", "models", "priors", "q_matrix", "truth")

# The library takes a list for these, even of one value.
list_options <- c(
  "columns", "covariates", "exclude", "fix_bias", "include", "items", "keep", "missing", "models",
  "order", "variables", "yes"
)

condorcet_call <- function(name, ..., progress = interactive()) {
  # The command runs in this folder, so that its messages name each frame by its argument.
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))

  given <- Filter(Negate(is.null), list(...))
  labels <- if (is.null(names(given))) character(length(given)) else names(given)
  is_source <- labels == ""
  values <- unname(Map(encode, ifelse(is_source, "data", labels), given, folder))
  # `simulate` and `plan` count their items.
  is_list <- labels %in% list_options & !(labels == "items" & name %in% c("simulate", "plan"))
  values[is_list] <- lapply(values[is_list], as.list)
  options <- structure(values[!is_source], names = camel_case(labels[!is_source]))
  request <- list(name = name, arguments = c(values[is_source], list(options)))

  json <- jsonlite::toJSON(request, auto_unbox = TRUE, digits = I(17), na = "null")
  answer <- jsonlite::fromJSON(converse(json, folder, progress))
  if (!is.null(answer$error)) {
    kind <- if (answer$isInputError) "condorcet_input_error" else "condorcet_error"
    stop(errorCondition(in_r(answer$error), class = kind))
  }
  for (message in as.list(answer$result$warnings$message)) {
    warning(warningCondition(in_r(message), class = "condorcet_warning"))
  }
  answer$result
}

# However this ends, as by an interrupt, the command's input closes, which stops it.
converse <- function(request, folder, progress) {
  node <- Sys.which("node")
  if (node == "") {
    stop("condorcet needs Node.js 20.15 or later. Get it from https://nodejs.org.", call. = FALSE)
  }
  main <- system.file("product/node_modules/condorcet-mcmc/dist/src/cli/main.js", package = "condorcet")
  child <- processx::process$new(
    node, c(main, "call"),
    stdin = "|", stdout = "|", stderr = "", wd = folder, encoding = "UTF-8"
  )
  on.exit({
    close(child$get_input_connection())
    if (progress) cat("\r", strrep(" ", 79), "\r", sep = "", file = stderr())
    child$wait()
  })
  unsent <- charToRaw(paste0(enc2utf8(request), "\n"))
  while (length(unsent) > 0) unsent <- child$write_input(unsent)

  while (child$is_incomplete_output()) {
    child$poll_io(200)
    for (line in child$read_output_lines()) {
      if (!startsWith(line, '{"progress"')) {
        return(line)
      }
      if (progress) cat("\r", format(jsonlite::fromJSON(line)$progress, width = 79), sep = "", file = stderr())
    }
  }
  stop("Node.js ended, and gave no answer.", call. = FALSE)
}

# Gives what JSON can hold. A frame or a matrix becomes a file.
encode <- function(name, value, folder) {
  if (is.data.frame(value) || is.matrix(value)) {
    table <- as.data.frame(value)
    is_named <- is.character(attr(table, "row.names"))
    # Numbers are the ids too, unless the first column could be. Under no name, they are never an item.
    first <- unlist(table[seq_along(table) == 1])
    lacks_ids <- anyDuplicated(first) > 0 || (is.numeric(first) && any(first %% 1 != 0, na.rm = TRUE))
    is_numbered <- !is_named && name == "data" && .row_names_info(table) > 0 && lacks_ids
    if (is_named) table <- cbind(id = rownames(table), table)
    # Or an id of 100000 is written as 1e+05.
    before <- options(scipen = 15)
    on.exit(options(before))
    file <- paste0(name, ".csv")
    utils::write.csv(table, file.path(folder, file), row.names = is_numbered, na = "", fileEncoding = "UTF-8")
    return(file)
  }
  if (is.character(value) && name %in% c("data", "out", file_options) && is.null(names(value))) {
    paths <- path.expand(value)
    is_path <- name %in% c("data", "out") | utils::file_test("-f", paths)
    is_relative <- !grepl("^([/\\\\]|[A-Za-z]:)", paths)
    return(ifelse(is_path, ifelse(is_relative, file.path(getwd(), paths), paths), value))
  }
  if (is.null(names(value))) value else as.list(value)
}

camel_case <- function(names) gsub("_(.)", "\\U\\1", names, perl = TRUE)

# Names options as R's arguments. The user's own text is in quotes, and stays.
in_r <- function(message) {
  rewrite <- function(text, pattern, change) {
    found <- gregexpr(paste0('"[^"]*"|', pattern), text, perl = TRUE)
    regmatches(text, found) <- lapply(regmatches(text, found), function(parts) {
      vapply(parts, function(part) if (startsWith(part, '"')) part else change(part), "")
    })
    text
  }
  word <- function(part) {
    switch(part,
      true = "TRUE",
      false = "FALSE",
      ": " = " = ",
      "[" = "c(",
      "]" = ")",
      gsub("([A-Z])", "_\\L\\1", part, perl = TRUE)
    )
  }
  message <- rewrite(message, "(?<!\\S)--[a-z]+(-[a-z]+)*", function(flag) {
    paste0("`", chartr("-", "_", substring(flag, 3)), "`")
  })
  rewrite(message, "`[^`]*`", function(code) rewrite(code, "\\w+|: |[][]", word))
}
