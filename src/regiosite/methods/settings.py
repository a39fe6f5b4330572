"""Checks on a method's settings, with messages for the user."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from regiosite.errors import RegiositeError


class Rule(NamedTuple):
    accepts: Callable[[Any], bool]
    wanted: str


def one_of(choices: Collection[str]) -> Rule:
    return Rule(lambda value: isinstance(value, str) and value in choices, f"one of {', '.join(choices)}")


def whole_number(least: int, most: int) -> Rule:
    return Rule(lambda value: type(value) is int and least <= value <= most, f"a whole number from {least} to {most:,}")


def or_auto(rule: Rule) -> Rule:
    return Rule(lambda value: value == "auto" or rule.accepts(value), f"auto or {rule.wanted}")


_BY_DEFAULT = {
    bool: Rule(lambda value: type(value) is bool, "true or false"),
    str: Rule(lambda value: type(value) is str, "a name or a path"),
}


def check_settings(settings: Mapping[str, Any], defaults: Mapping[str, Any], rules: Mapping[str, Rule]) -> None:
    """A switch or a path needs no rule."""
    if unknown := sorted(settings.keys() - defaults.keys()):
        known = ", ".join(defaults) or "none"
        raise RegiositeError(f"This method has no setting {unknown[0]!r}. Its settings: {known}.")
    for name, value in settings.items():
        rule = rules.get(name) or _BY_DEFAULT.get(type(defaults[name]))
        if rule and not rule.accepts(value):
            raise RegiositeError(f"The setting {name} must be {rule.wanted}, not {value!r}.")
