"""Dawid-Skene by EM, vectorised with NumPy and read with pandas: the peer of race-dawid-skene.ts.

    python dawid_skene_numpy.py LABELS.csv ANSWERS.csv [MISSING_LABEL]

It has our priors, so that the two climb to one mode, and stops as we do: when a step gains less than
1e-10 of the objective. It gives the answers and their probabilities, from one start, and nothing else.
"""

import sys

import numpy as np
import pandas as pd

TOLERANCE = 1e-10
MOST_ITERATIONS = 2000


def dawid_skene(item, worker, label):
    """Each item's posterior, as [label][item], and the iterations that it took."""
    items, workers, labels = item.max() + 1, worker.max() + 1, label.max() + 1
    cell = worker * labels + label
    wrong = np.sqrt(labels - 1)
    prior = np.where(np.eye(labels), 2 * wrong, wrong / (labels - 1))[:, None, :]

    votes = np.bincount(label * items + item, minlength=labels * items).reshape(labels, items)
    posterior = votes / votes.sum(axis=0)
    last = -np.inf
    for iteration in range(1, MOST_ITERATIONS + 1):
        # [true label][worker][given label]
        counts = np.stack([np.bincount(cell, row[item], workers * labels) for row in posterior])
        counts = counts.reshape(labels, workers, labels) + prior
        log_confusion = np.log(counts / counts.sum(axis=2, keepdims=True))
        log_rate = np.log((posterior.sum(axis=1) + 1) / (items + labels))

        scores = np.stack([np.bincount(item, row.ravel()[cell], items) for row in log_confusion])
        scores += log_rate[:, None]
        top = scores.max(axis=0)
        posterior = np.exp(scores - top)
        total = posterior.sum(axis=0)
        posterior /= total

        objective = (top + np.log(total)).sum() + (prior * log_confusion).sum() + log_rate.sum()
        if objective - last < TOLERANCE * abs(objective):
            break
        last = objective
    return posterior, iteration


def main(source, target, *missing):
    table = pd.read_csv(source, na_values={"label": missing}).dropna()
    item, item_ids = pd.factorize(table["item"])
    worker, _ = pd.factorize(table["worker"])
    label, names = pd.factorize(table["label"].astype(int), sort=True)
    posterior, iterations = dawid_skene(item, worker, label)
    answers = {"answer": names[posterior.argmax(axis=0)], "probability": posterior.max(axis=0)}
    pd.DataFrame(answers, index=item_ids.rename("item")).to_csv(target)
    print(iterations)


if __name__ == "__main__":
    main(*sys.argv[1:])
