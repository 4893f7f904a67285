"""The 2PL on a complete table, with condorcet's default priors, by NUTS.

    python 2pl_numpyro.py JOB.json DRAWS.f32

Writes abilities, discriminations and intercepts as float32, laid out as [chain][scalar][draw].
"""

import json
import sys

import jax
import numpy as np
import numpyro
from numpyro.distributions import BernoulliLogits, Normal
from numpyro.infer import MCMC, NUTS, init_to_value


def model(scores):
    respondents, items = scores.shape
    ability = numpyro.sample("ability", Normal(0, 1).expand([respondents]))
    discrimination = numpyro.sample("discrimination", Normal(0, 2).expand([items]))
    intercept = numpyro.sample("intercept", Normal(0, 3).expand([items]))
    logits = ability[:, None] * discrimination + intercept
    numpyro.sample("scores", BernoulliLogits(logits), obs=scores)


def main(job_path, draws_path):
    with open(job_path) as file:
        job = json.load(file)
    numpyro.set_host_device_count(job["chains"])
    scores = np.zeros((job["respondents"], job["items"]), dtype=np.float32)
    scores[job["respondent"], job["item"]] = job["label"]

    # So that every chain takes the positive sign.
    totals = scores.sum(axis=1)
    start = {
        "ability": (totals - totals.mean()) / totals.std(),
        "discrimination": np.ones(job["items"], dtype=np.float32),
    }
    mcmc = MCMC(
        NUTS(lambda: model(scores), init_strategy=init_to_value(values=start)),
        num_warmup=job["warmup"],
        num_samples=job["draws"],
        num_chains=job["chains"],
        chain_method="parallel",
        progress_bar=False,
    )
    mcmc.run(jax.random.PRNGKey(1))

    samples = mcmc.get_samples(group_by_chain=True)
    names = ("ability", "discrimination", "intercept")
    draws = np.concatenate([samples[name] for name in names], axis=2)
    draws.transpose(0, 2, 1).astype("<f4").tofile(draws_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
