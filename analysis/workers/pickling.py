"""Jobs go to any worker as pickles, which carry the user's own code as it is now. Replies come back as pickles."""

import io
import pickle
import sys
import sysconfig
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from threading import Lock
from types import ModuleType
from typing import Any

from ..inputs.errors import RunError, described
from ..views.progress import Advance, ignore_progress

_OURS = ("simcore", __name__.partition(".")[0])
_OF_IMPORTING = ("__builtins__", "__loader__", "__spec__", "__path__")
_CACHED = type(lru_cache(print))
_registering = Lock()  # cloudpickle has one register for all threads


def reply_to(job: bytes, advance: Advance = ignore_progress) -> bytes:
    """Play a pickled job in a worker, and return its answer or what it raised, pickled too."""
    try:
        loaded = pickle.loads(job)
    except Exception as error:
        return pickled(RunError(f"a worker could not load the tactic or its battles ({described(error)})."))
    try:
        return pickled(loaded(advance))
    except Exception as error:
        raised = error
        where = f"It was raised in a worker:\n{traceback.format_exc().rstrip()}"
    try:
        raised = pickle.loads(pickled(raised))
    except Exception:  # not every exception can be rebuilt from its pickle
        raised = RunError(f"a worker failed with {described(raised)}")
    raised.add_note(where)
    return pickled(raised)


def answer_in(reply: bytes) -> Any:
    """Return what the job returned, or raise what it raised."""
    answer = pickle.loads(reply)
    if isinstance(answer, Exception):
        raise answer
    return answer


def pickled(value: object, *, own_modules: bool = False) -> bytes:
    """Return the pickle of a value. With `own_modules`, it holds whatever it uses of the user's own modules.

    A worker that imported those would miss a value set since, and might find another file, or none.
    """
    import cloudpickle  # type: ignore[import-untyped]

    own = _own_modules() if own_modules else {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, each: Any) -> Any:
            if isinstance(each, ModuleType) and each.__name__ in own:  # filled in afterwards, as it may be in a cycle
                names = {name: held for name, held in vars(each).items() if name not in _OF_IMPORTING}
                return ModuleType, (each.__name__,), names
            if isinstance(each, _CACHED) and each.__module__ in ("__main__", *own):  # pickle would only name it
                return _cached, (each.__wrapped__, each.cache_parameters())
            return super().reducer_override(each)

    with _registering, ExitStack() as registered:
        for name in own.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(own[name])
            registered.callback(cloudpickle.unregister_pickle_by_value, own[name])
        Pickler(content := io.BytesIO()).dump(value)
    return content.getvalue()


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _own_modules() -> dict[str, ModuleType]:
    """Return the modules that are not warbalance's, not installed, and not of a package with compiled parts."""
    standard = sysconfig.get_path("stdlib")
    found, others = {}, set(_OURS)
    for name, module in list(sys.modules.items()):
        if type(module) is not ModuleType or module.__name__ != name:
            continue
        file = str(vars(module).get("__file__") or "")
        place = file or next(iter(vars(module).get("__path__") or ()), "")  # a folder with no __init__.py has no file
        if file.endswith(tuple(EXTENSION_SUFFIXES)):
            others.add(name.partition(".")[0])
        elif place and not (place.startswith(standard) or "site-packages" in place or "dist-packages" in place):
            found[name] = module
    return {name: module for name, module in found.items() if name.partition(".")[0] not in others}
