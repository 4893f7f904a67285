"""Run on the installed package, by scripts/check-clients.sh."""

import json
import os
import re
import signal
import subprocess
import threading
import time
import unittest
from pathlib import Path
from unittest import mock

import pandas as pd

import condorcet
from condorcet.command import MAIN

HERE = Path(__file__).parent
NATURE = HERE.parents[1] / "examples" / "nature.csv"
ANSWERS = pd.read_csv(NATURE, index_col=0)


class Package(unittest.TestCase):
    def test_the_readme_runs(self) -> None:
        blocks = re.findall(r"```python\n(.*?)```", (HERE / "README.md").read_text(), re.DOTALL)
        self.assertEqual(len(blocks), 2)
        for block in blocks:
            exec(block, {})

    def test_a_frame_gives_the_numbers_of_the_command(self) -> None:
        words = ["fit", str(NATURE), "--seed", "1", "--chains", "16", "--json"]
        printed = json.loads(subprocess.check_output(["node", str(MAIN), *words]))
        fit = condorcet.fit(ANSWERS, seed=1, chains=16, progress=False)
        self.assertEqual(fit.result["items"], printed["items"])
        abilities = [row["ability"]["mean"] for row in printed["respondents"]]
        self.assertEqual(list(fit.respondents["ability_mean"]), abilities)
        self.assertIn("Is a whale a mammal?", fit._repr_html_())

    def test_whole_numbers_stay_ids(self) -> None:
        scores = pd.DataFrame({"a": [0.5, 7.1, 2.2], "b": [1.5, 3.3, 9.9]}, index=[30, 10, 20])
        for frame in (scores, scores.rename_axis("child")):
            reading = condorcet.call("inspect", frame)
            self.assertEqual((reading["items"], reading["first"][0]["respondent"]), (2, "30"))
        own = condorcet.call("inspect", scores.assign(child=["x", "y", "z"])[["child", "a", "b"]])
        self.assertEqual(own["first"][0]["respondent"], "x")
        both = condorcet.call("inspect", [scores, scores.rename(index=lambda own: own + 1)])
        self.assertEqual(both["respondents"], 6)
        answers = ANSWERS.reset_index(drop=True)[::-1]
        answers.columns = pd.RangeIndex(24)
        fit = condorcet.fit(answers, method="em", exclude=0, known=pd.Series({3: "no"}))
        self.assertEqual(list(fit.respondents.index), list(answers.index[:-1]))
        self.assertEqual(fit.items.loc[3, "answer"], "no")

    def test_errors_name_the_arguments(self) -> None:
        with self.assertRaisesRegex(condorcet.InputError, "`time_limit`"):
            condorcet.fit(ANSWERS, time_limit=-1)
        with self.assertRaisesRegex(ValueError, r'known\.csv.*"nowhere"'):
            condorcet.fit(ANSWERS, known=pd.Series({"nowhere": "yes"}, name="answer"))
        with mock.patch.dict(os.environ, PATH=""), self.assertRaisesRegex(RuntimeError, "nodejs"):
            condorcet.fit(ANSWERS)

    def test_an_interrupt_stops_the_fit(self) -> None:
        # A shell leaves it ignored in a background job.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(3, os.kill, [os.getpid(), signal.SIGINT]).start()
        began = time.monotonic()
        with self.assertRaises(KeyboardInterrupt):
            condorcet.fit(ANSWERS, warmup=10**7, time_limit=200)
        self.assertLess(time.monotonic() - began, 60)

    def test_crowd_ids_come_back_as_they_were(self) -> None:
        tasks = [("batch", at) if at % 2 else f" {at}" for at in range(12)]
        rows = [
            (task, who, at % 3 * 50) for at, task in enumerate(tasks) for who in ("key", 7, "=")
        ]
        frame = pd.DataFrame(rows, columns=["task", "worker", "label"])
        model = condorcet.GeneralCondorcet(method="em", progress=False).fit(frame)
        self.assertEqual(model.labels_.to_dict(), {t: at % 3 * 50 for at, t in enumerate(tasks)})
        self.assertEqual(set(model.skills_.index), {"key", 7, "="})
