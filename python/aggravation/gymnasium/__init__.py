"""The game as Gymnasium environments. Importing this module registers `Aggravation-v0`."""

try:
    from gymnasium import register
    from gymnasium.vector import AutoresetMode  # noqa: F401 (only release 1.1 and later have it)
except ImportError as error:
    raise type(error)(f"{error}: run `pip install 'gymnasium>=1.1'`", name=error.name) from error

from ._single import SingleEnv
from ._vector import AggravationEnv, vector_env

__all__ = ["AggravationEnv", "SingleEnv", "vector_env"]

register("Aggravation-v0", entry_point="aggravation.gymnasium:SingleEnv")
