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
            camel_case(option): encode(option, value, Path(folder))
            for option, value in options.items()
            if value is not None
        }
        arguments = [encode("data", source, Path(folder)) for source in sources]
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


def encode(name: str, value: Any, folder: Path) -> Any:
    """Give what JSON can hold. A frame or a series becomes a file."""
    if getattr(value, "ndim", 0) == 2 and not isinstance(value, pd.DataFrame):
        value = pd.DataFrame(value).rename(columns=lambda at: f"item{at + 1}")
    if isinstance(value, pd.DataFrame | pd.Series):
        # Numbers that only count the rows, however they were filtered, are no ids.
        has_ids = any(value.index.names) or not pd.api.types.is_integer_dtype(value.index)
        is_series = isinstance(value, pd.Series)
        # Whole numbers stay so beside a missing value.
        table = value.convert_dtypes()
        labels = [each or "id" for each in value.index.names]
        table.to_csv(folder / f"{name}.csv", index=has_ids or is_series, index_label=labels)
        return f"{name}.csv"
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
