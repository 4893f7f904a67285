"""gcm3 with a base rate of 1/2 and uniform priors, by NUTS with the key summed out.

    python gcm3_numpyro.py JOB.json DRAWS.f32

Writes abilities, biases and difficulties as float32, laid out as [chain][scalar][draw].
"""

import json
import sys

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro.distributions import Uniform
from numpyro.infer import MCMC, NUTS


class DenseCells:
    """A complete table: broadcasting and sums, with no gather or scatter."""

    def __init__(self, job):
        self.yes = np.zeros((job["respondents"], job["items"]), dtype=bool)
        self.yes[job["respondent"], job["item"]] = job["label"]

    def of_respondents(self, values):
        return values[:, None]

    def of_items(self, values):
        return values[None, :]

    def sum_by_item(self, values):
        return values.sum(axis=0)


class SparseCells:
    """Only the observed responses, sorted by item."""

    def __init__(self, job):
        order = np.argsort(job["item"], kind="stable")
        self.respondent = np.array(job["respondent"])[order]
        self.item = np.array(job["item"])[order]
        self.yes = np.array(job["label"], dtype=bool)[order]
        self.items = job["items"]

    def of_respondents(self, values):
        return values[self.respondent]

    def of_items(self, values):
        return values[self.item]

    def sum_by_item(self, values):
        return jax.ops.segment_sum(values, self.item, self.items, indices_are_sorted=True)


def model(cells, respondents, items):
    ability = numpyro.sample("ability", Uniform(0, 1).expand([respondents]))
    bias = numpyro.sample("bias", Uniform(0, 1).expand([respondents]))
    difficulty = numpyro.sample("difficulty", Uniform(0, 1).expand([items]))

    # With a and b the odds of ability and difficulty, and G the chance of guessing the response,
    # it has the probability G / (1 + a/b), times 1 + a/(bG) if it is the key.
    advantage = cells.of_respondents(ability / (1 - ability)) * cells.of_items(1 / difficulty - 1)

    def by_response(if_yes, if_no):
        return jnp.where(cells.yes, cells.of_respondents(if_yes), cells.of_respondents(if_no))

    shared = by_response(jnp.log(bias), jnp.log1p(-bias)) - jnp.log(1 + advantage)
    support = jnp.log(1 + advantage * by_response(1 / bias, 1 / (1 - bias)))
    for_yes = cells.sum_by_item(jnp.where(cells.yes, support, 0))
    for_no = cells.sum_by_item(jnp.where(cells.yes, 0, support))
    numpyro.factor("responses", (cells.sum_by_item(shared) + jnp.logaddexp(for_yes, for_no)).sum())


def main(job_path, draws_path):
    with open(job_path) as file:
        job = json.load(file)
    numpyro.set_host_device_count(job["chains"])

    respondents, items = job["respondents"], job["items"]
    is_complete = len(job["label"]) == respondents * items
    cells = DenseCells(job) if is_complete else SparseCells(job)

    mcmc = MCMC(
        NUTS(lambda: model(cells, respondents, items)),
        num_warmup=job["warmup"],
        num_samples=job["draws"],
        num_chains=job["chains"],
        chain_method="parallel",
        progress_bar=False,
    )
    mcmc.run(jax.random.PRNGKey(1))

    samples = mcmc.get_samples(group_by_chain=True)
    draws = np.concatenate([samples[name] for name in ("ability", "bias", "difficulty")], axis=2)
    draws.transpose(0, 2, 1).astype("<f4").tofile(draws_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
