"""Calls the library, through `condorcet call`."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

MAIN = Path(__file__).parent / "node_modules/condorcet-mcmc/dist/src/cli/main.js"

# Their text is a path, if there is such a file.
FILE_OPTIONS = {"choices", "key", "known", "model", "models", "priors", "q_matrix", "truth"}

# The library takes a list for these, even of one value.
LIST_OPTIONS = {"covariates", "exclude", "include", "keep", "missing", "models", "variables", "yes"}


class InputError(ValueError):
    """Bad data or arguments. The message says what is wrong, and what to do about it."""


class CondorcetWarning(UserWarning):
    """Something to know of a result."""


def call(name: str, *sources: Any, progress: bool = True, **options: Any) -> dict[str, Any]:
    """Call any function of the library. Options are in snake_case, and a frame can be any file."""
    node = shutil.which("node")
    if node is None:
        raise RuntimeError(
            "condorcet needs Node.js 20.15 or later. Get it from https://nodejs.org, "
            'or by "conda install -c conda-forge nodejs".'
        )
    # The command runs in this folder, so that its messages name each frame by its argument.
    with tempfile.TemporaryDirectory() as folder:
        given = {
            camel_case(option): encode(option, listed(option, value), Path(folder))
            for option, value in options.items()
            if value is not None
        }
        named = sources if "id" in options else map(with_numbers_as_ids, sources)
        arguments = [encode("data", source, Path(folder)) for source in named]
        request = json.dumps({"name": name, "arguments": [*arguments, given]}, allow_nan=False)
        answer = converse([node, str(MAIN), "call"], request, folder, progress)
    if "error" in answer:
        raise (InputError if answer["isInputError"] else RuntimeError)(in_python(answer["error"]))
    result: dict[str, Any] = answer["result"]
    for warning in result.get("warnings", []):
        warnings.warn(in_python(warning["message"]), CondorcetWarning, stacklevel=3)
    return result


def converse(command: list[str], request: str, folder: str, progress: bool) -> dict[str, Any]:
    """However this ends, as by an interrupt, the command's input closes, which stops it."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, encoding="utf-8") as child:
        assert child.stdin and child.stdout
        print(request, file=child.stdin, flush=True)
        shown = ""
        try:
            for line in child.stdout:
                message: dict[str, Any] = json.loads(line)
                if "progress" not in message:
                    return message
                if progress:
                    shown = message["progress"].ljust(len(shown))
                    print(f"\r{shown}", end="", file=sys.stderr, flush=True)
        finally:
            if shown:
                print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
    raise RuntimeError(f"Node.js ended with status {child.returncode}, and gave no answer.")


def listed(option: str, value: Any) -> Any:
    return [value] if option in LIST_OPTIONS and pd.api.types.is_scalar(value) else value


def with_numbers_as_ids(data: Any) -> Any:
    """Make an index of whole numbers the ids. Under no name, it is never read as an item."""
    if isinstance(data, list | tuple):
        return [with_numbers_as_ids(each) for each in data]
    if not isinstance(data, pd.DataFrame) or not pd.api.types.is_integer_dtype(data.index):
        return data
    first = data.iloc[:, :1].convert_dtypes()
    are_amounts = any(map(pd.api.types.is_float_dtype, first.dtypes))
    has_own_ids = data.index.name is None and not are_amounts and not first.duplicated().any()
    return data.rename_axis("") if data.index.is_unique and not has_own_ids else data


def encode(name: str, value: Any, folder: Path) -> Any:
    """Give what JSON can hold. A frame or a series becomes a file."""
    if isinstance(value, pd.Series) and not isinstance(value.name, str):
        value = value.rename("answer")
    if getattr(value, "ndim", 0) == 2 and not isinstance(value, pd.DataFrame):
        value = pd.DataFrame(value).rename(columns=lambda at: f"item{at + 1}")
    if isinstance(value, pd.DataFrame | pd.Series):
        # Numbers that only count the rows are no ids.
        has_ids = value.index.name is not None or not pd.api.types.is_integer_dtype(value.index)
        is_series = isinstance(value, pd.Series)
        # Whole numbers stay so beside a missing value.
        table = value.convert_dtypes()
        labels = ["id" if each is None else each for each in value.index.names]
        earlier = len(list(folder.glob(f"{name}*.csv")))
        file = f"{name}{earlier + 1 if earlier else ''}.csv"
        table.to_csv(folder / file, index=has_ids or is_series, index_label=labels)
        return file
    if isinstance(value, str | os.PathLike):
        is_path = name in ("data", "out") or (name in FILE_OPTIONS and Path(value).is_file())
        return str(Path(value).absolute()) if is_path or not isinstance(value, str) else value
    if isinstance(value, Mapping):
        return {str(key): encode("", member, folder) for key, member in value.items()}
    if isinstance(value, Iterable):
        return [encode(name, member, folder) for member in value]
    return value.item() if hasattr(value, "item") else value


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def in_python(message: str) -> str:
    """Name options as Python's arguments. The user's own text is in quotes, and stays."""

    def reword(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        text = match["code"] or camel_case(match["flag"].replace("-", "_"))
        return "`" + re.sub(r'"[^"]*"|\w+: |\w+', python_word, text) + "`"

    return re.sub(r'"[^"]*"|`(?P<code>[^`]*)`|(?<!\S)--(?P<flag>[a-z]+(-[a-z]+)*)', reword, message)


def python_word(match: re.Match[str]) -> str:
    word = match[0]
    if word in ("true", "false"):
        return word.title()
    if word.startswith('"'):
        return word
    return re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", word).replace(": ", "=")
