"""Aggregators with crowd-kit's interface, on frames of `task`, `worker` and `label`."""

import warnings
from typing import Any

import pandas as pd

from .command import CondorcetWarning, InputError, call, in_python

COLUMNS = ["worker", "task", "label"]


class GeneralCondorcet:
    """Takes the options of `fit`. Tasks, workers and labels come back as they were given."""

    labels_: "pd.Series[Any]"
    probas_: pd.DataFrame
    skills_: "pd.Series[float]"
    result_: dict[str, Any]

    def __init__(self, **options: Any) -> None:
        self.options = options

    def fit(
        self, data: pd.DataFrame, true_labels: "pd.Series[Any] | None" = None
    ) -> "GeneralCondorcet":
        lacking = [column for column in COLUMNS if column not in data]
        if lacking:
            raise InputError(f"`data` needs the columns {COLUMNS}, and lacks {lacking}.")
        given = data[COLUMNS].dropna()
        # As codes, no id or label can be changed or misread on its way through a file.
        workers, tasks = (pd.Index(given[name].unique(), name=name) for name in COLUMNS[:2])
        labels = pd.Index(given["label"].unique(), name="label").sort_values()
        coded = pd.DataFrame(
            {
                name: values.get_indexer(pd.Index(given[name]))
                for name, values in zip(COLUMNS, (workers, tasks, labels), strict=True)
            }
        )
        options = {"columns": COLUMNS, "multiple_choice": len(labels) > 2, **self.options}
        if true_labels is not None:
            options["known"] = known_codes(true_labels, tasks, labels)

        self.result_ = call("fit", coded, **options)
        trust = self.result_["trust"]
        if not trust["usable"]:
            message = in_python(f"{trust['verdict']} {trust['reasons'][0]['message']}")
            warnings.warn(message, CondorcetWarning, stacklevel=2)

        items = sorted(self.result_["items"], key=lambda item: int(item["id"]))
        chances = [[item["probabilities"][str(at)] for at in range(len(labels))] for item in items]
        self.probas_ = pd.DataFrame(chances, index=tasks, columns=labels)
        answers = labels[[int(item["answer"]) for item in items]]
        self.labels_ = pd.Series(answers, index=tasks, name="agg_label")
        rows = self.result_["respondents"]
        ids = workers[[int(row["id"]) for row in rows]]
        self.skills_ = pd.Series([row["ability"]["mean"] for row in rows], ids, name="skill")
        return self

    def fit_predict(
        self, data: pd.DataFrame, true_labels: "pd.Series[Any] | None" = None
    ) -> "pd.Series[Any]":
        return self.fit(data, true_labels).labels_

    def fit_predict_proba(
        self, data: pd.DataFrame, true_labels: "pd.Series[Any] | None" = None
    ) -> pd.DataFrame:
        return self.fit(data, true_labels).probas_


class DawidSkene(GeneralCondorcet):
    """By EM. It runs until it has converged, so `n_iter` and `tol` change nothing."""

    def __init__(self, n_iter: int = 100, tol: float = 1e-5, **options: Any) -> None:
        super().__init__(**{"model": "dawid-skene", "method": "em", **options})


def fit_predict(data: pd.DataFrame, **options: Any) -> "pd.Series[Any]":
    """Give each task's label."""
    return GeneralCondorcet(**options).fit_predict(data)


def fit_predict_proba(data: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """Give each task's probability of each label."""
    return GeneralCondorcet(**options).fit_predict_proba(data)


def known_codes(
    true_labels: "pd.Series[Any]", tasks: "pd.Index[Any]", labels: "pd.Index[Any]"
) -> dict[int, int]:
    known = true_labels.dropna()
    known = known[known.index.isin(tasks)]
    codes = labels.get_indexer(pd.Index(known))
    if (codes < 0).any():
        raise InputError(f"`true_labels` has {known[codes < 0].iloc[0]!r}, which no worker gave.")
    return dict(zip(tasks.get_indexer(known.index).tolist(), codes.tolist(), strict=True))
