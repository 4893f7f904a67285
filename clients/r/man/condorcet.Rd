\name{condorcet_fit}
\alias{condorcet_fit}
\alias{condorcet_compare}
\alias{condorcet_draws}
\alias{condorcet_report}
\alias{condorcet_call}
\alias{predict.condorcet_fit}
\title{Fit Consensus and Test Models}
\description{
Fit a model to a table of responses, or compare several. All the statistics are those of the
\code{condorcet} command, which needs Node.js.
}
\usage{
condorcet_fit(data, ..., out = tempfile("condorcet"))
condorcet_compare(data, ..., out = tempfile("condorcet"))
condorcet_draws(fit, ...)
condorcet_report(x)
\method{predict}{condorcet_fit}(object, newdata, ...)
condorcet_call(name, ..., progress = interactive())
}
\arguments{
\item{data, newdata}{A data frame, wide or long; a matrix; or a path.}
\item{\dots}{The command's flags, in snake_case. A data frame can stand for any file. For
  \code{condorcet_call}, its sources come first, without names.}
\item{out}{The folder in which the run and its report are saved.}
\item{fit, object}{What \code{condorcet_fit} returned.}
\item{x}{A fit or a comparison.}
\item{name}{A function of the library, such as \code{"consensus"}.}
\item{progress}{Whether to show progress.}
}
\value{
A fit has the data frames \code{items} and \code{respondents}, \code{usable}, \code{result} and
\code{folder}. A comparison has \code{models}, \code{result} and \code{folder}.
\code{condorcet_draws} gives a \code{draws_df} of the \pkg{posterior} package, and
\code{condorcet_report} opens the report. The rest give what the library returns, as a list.
}
\examples{
answers <- rbind(ana = c(1, 0, 1, 1), ben = c(1, 0, 1, 0), cho = c(1, 1, 1, 0))
fit <- condorcet_fit(answers, method = "em", seed = 1)
fit$items[c("id", "answer")]
}
