"""Says where and why a user's YAML does not parse."""

from collections.abc import Iterator
from contextlib import contextmanager

import yaml

from klaud.errors import InputError


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{name}:{line}: bad YAML: {error.problem}") from None
    except RecursionError:
        raise InputError(f"{name}: bad YAML: nested too deeply") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name}: bad YAML: {str(error).splitlines()[0]}") from None
