"""Fits and comparisons, as data frames and a report."""

import html
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from .command import InputError, call


class Saved:
    """What a function of the library returned, and the folder that it saved."""

    def __init__(self, name: str, data: Any, options: dict[str, Any]) -> None:
        # It goes when this object does.
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(options.get("out") or Path(self._scratch.name, "run")).absolute()
        self.result = call(name, data, **{**levels_of(data), **options, "out": self.folder})

    def save(self, folder: str | Path) -> None:
        """Copy the saved run, with its report, to a folder that is not there yet."""
        shutil.copytree(self.folder, folder)

    def _repr_html_(self) -> str:
        page = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        return (
            f'<iframe srcdoc="{page}" sandbox="allow-scripts allow-downloads" '
            'title="The report" style="width: 100%; height: 80vh; border: 0"></iframe>'
        )


class Fit(Saved):
    """A fitted model. `result` is all that `condorcet fit --json` prints."""

    @property
    def usable(self) -> bool:
        return bool(self.result["trust"]["usable"])

    @property
    def items(self) -> pd.DataFrame:
        return self._table("items")

    @property
    def respondents(self) -> pd.DataFrame:
        return self._table("respondents")

    def draws(self) -> Any:
        """Open the draws in ArviZ."""
        if not (self.folder / "draws.zarr").exists():
            raise InputError('Only `method="mcmc"` makes draws.')
        import arviz

        return arviz.from_zarr(str(self.folder / "draws.zarr")).load()

    def predict(self, data: Any, **options: Any) -> dict[str, Any]:
        """Label new items, or score new respondents, without a refit."""
        return call("predict", self.folder, data, **options)

    def _table(self, name: str) -> pd.DataFrame:
        path = self.folder / f"{name}.csv"
        table = pd.read_csv(path, keep_default_na=False, na_values="", float_precision="round_trip")
        # The file guards texts against spreadsheets, and a reader takes "007" for a number.
        for column in ("id", "answer", "majority"):
            if column in table:
                table[column] = as_given([row[column] for row in self.result[name]])
        return table.set_index("id")

    def __repr__(self) -> str:
        trust = self.result["trust"]
        reasons = [reason["message"] for reason in trust["reasons"]]
        return " ".join([f"Fit of {self.result['model']}.", trust["verdict"], *reasons])


class Comparison(Saved):
    """Several models of the same responses, the best first."""

    @property
    def models(self) -> pd.DataFrame:
        return pd.json_normalize(self.result["models"], sep="_").set_index("model")

    def __repr__(self) -> str:
        return str(self.result["choice"]["verdict"])


def fit(data: Any, **options: Any) -> Fit:
    """Fit a model to a frame, an array or a file. The options are the command's, in snake_case."""
    return Fit("fit", data, options)


def compare(data: Any, **options: Any) -> Comparison:
    """Fit several models, and say which to use."""
    return Comparison("compare", data, options)


def as_given(texts: list[Any]) -> list[Any]:
    """Whole numbers come back as numbers, so that they match those of the user's frames."""
    are_whole = all(re.fullmatch("0|-?[1-9][0-9]*", str(text)) for text in texts)
    return [int(text) for text in texts] if are_whole else texts


def levels_of(data: Any) -> dict[str, list[Any]]:
    """Ordered categories are levels, if most columns have the same."""
    kinds = list(data.dtypes) if isinstance(data, pd.DataFrame) else []
    ordered = [kind for kind in kinds if isinstance(kind, pd.CategoricalDtype) and kind.ordered]
    usual = [kind for kind in ordered if 2 * ordered.count(kind) > len(kinds)]
    return {"ordinal": list(usual[0].categories)} if usual else {}
