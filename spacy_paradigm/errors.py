import importlib
import warnings
from types import ModuleType


class ParadigmError(ValueError):
    """A fault in the input or the set-up, with a message that says what to do."""


class ForeignText(ParadigmError):
    """The text is in another language than the one given."""


def require(module: str, extra: str, user: str = "This") -> ModuleType:
    """Import a module that only an extra installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ParadigmError(
            f"{user} needs '{module}', which the '{extra}' extra installs. "
            f'In the checkout, run: pip install ".[{extra}]"'
        ) from error


class ParadigmWarning(UserWarning):
    """The work goes on, but the result may not be what the user expects."""


def warn(message: str) -> None:
    warnings.warn(message, ParadigmWarning, stacklevel=3)
