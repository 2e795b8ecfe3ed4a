"""Config files and KEY=VALUE pairs to checked settings."""

import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ttr_spark.config.settings import PATH_SETTINGS, Settings
from ttr_spark.errors import TtrError
from ttr_spark.storage import Location, locate

Overrides = dict[str, Any]


def choose_overrides(
    remembered: Mapping[str, Any], config: str | Path | None, changes: Mapping[str, Any]
) -> Overrides:
    """A config file replaces what a workspace remembers; changes go on top, and None restores a default."""
    base = dict(remembered) if config is None else read_config(str(config), Path.cwd())
    _check_keys(changes, "the settings given")
    merged = base | _with_absolute_paths(changes, Path.cwd())
    return {key: value for key, value in merged.items() if value is not None}


def check_settings(overrides: Mapping[str, Any]) -> Settings:
    _check_keys(overrides, "the workspace's settings")
    try:
        return Settings(**overrides)
    except ValidationError as error:
        raise TtrError("\n".join(map(_describe, error.errors()))) from None


def read_config(name: str, folder: Location, extended_by: tuple[str, ...] = ()) -> Overrides:
    """A TOML file by its path, or a shipped one by its name. Paths in it start from its own folder."""
    source = _find_config(name, folder)
    if str(source) in extended_by:
        raise TtrError(f"Config file {source} extends itself; remove one `extends` line.")
    try:
        values = tomllib.loads(source.read_bytes().decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise TtrError(f"Config file {source} is not valid TOML in UTF-8: {error}.") from None
    home = locate(str(source).rpartition("/")[0] or "/", "config file")
    parent = values.pop("extends", None)
    _check_keys(values, str(source))
    inherited = read_config(str(parent), home, (*extended_by, str(source))) if parent else {}
    return inherited | _with_absolute_paths(values, home)


def parse_assignments(assignments: Iterable[str]) -> Overrides:
    """Each value is tried as TOML, as a list split at commas, and as plain text. None is the default."""
    changes: Overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise TtrError(f"--set takes KEY=VALUE, as in --set min_frequency=3, not {assignment!r}.")
        readings = [_toml_or_text(text), [_toml_or_text(part.strip()) for part in text.split(",")], text]
        if "," in text and readings[0] == text:
            readings.pop(0)
        changes[key] = next((value for value in readings if _fits(key, value)), readings[0]) if text else None
    return changes


def _toml_or_text(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _fits(key: str, value: Any) -> bool:
    if key not in Settings.model_fields:
        return False
    try:
        TypeAdapter(Settings.model_fields[key].rebuild_annotation()).validate_python(value, strict=True)
    except ValidationError:
        return False
    return True


def _find_config(name: str, folder: Location) -> Traversable | Location:
    path = _beside(folder, name, "config file")
    if path.exists() and not path.is_dir():
        return path
    packaged = files("ttr_spark") / "conf"
    conf = packaged if packaged.is_dir() else Path(__file__).parents[2] / "conf"
    shipped = {
        file.name.removesuffix(".toml"): file for file in conf.iterdir() if file.name.endswith(".toml")
    }
    if found := shipped.get(name.removeprefix("conf/").removesuffix(".toml")):
        return found
    raise TtrError(
        f"There is no config file {path}. Give a TOML file, or one of: {', '.join(sorted(shipped))}."
    )


def _check_keys(values: Mapping[str, Any], where: str) -> None:
    problems = []
    for key, value in values.items():
        if key not in Settings.model_fields:
            nearest = get_close_matches(key.lower(), Settings.model_fields, n=1, cutoff=0)[0]
            hint = " Settings take no [sections]." if isinstance(value, dict) else ""
            problems.append(f"Unknown setting {key!r} in {where}; the nearest is {nearest!r}.{hint}")
    if problems:
        raise TtrError("\n".join(problems))


def _with_absolute_paths(values: Mapping[str, Any], folder: Location) -> Overrides:
    """So that a workspace finds its files from any folder. What is no path may be a pretrained name."""

    def absolute(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [absolute(item) for item in value]
        if not isinstance(value, str | Path):
            return value
        if not str(value) or "://" in str(value):
            return str(value)
        path = _beside(folder, str(value), "file")
        return str(path if path.exists() else value)

    return {key: absolute(value) if key in PATH_SETTINGS else value for key, value in values.items()}


def _beside(folder: Location, name: str, what: str) -> Location:
    return locate(name if name.startswith(("/", "~", "file:")) or "://" in name else f"{folder}/{name}", what)


def _describe(problem: Mapping[str, Any]) -> str:
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not problem["loc"]:
        return f"Setting {message}."
    given = "" if problem["type"] == "value_error" else f" is {problem['input']!r}"
    return f"Setting {problem['loc'][0]}{given}: {message[0].lower()}{message[1:]}."
