"""What runs us: CI services and hook runners. A host's line says how it is known, so that the others stay unloaded."""

import os
from functools import partial

from bencium_gates.core.errors import parse_file
from bencium_gates.core.registry import Registry
from bencium_gates.hosts.host import CIRun, CIService, HookRunner
from bencium_gates.hosts.wiring import Wiring
from bencium_gates.readers.paths.infrastructure import ci_service

# Each service, and how the variables that it sets begin. `init` writes for the first that a project shows signs of.
_VARIABLES = {"github": "GITHUB_", "gitlab": "CI_"}
# Each runner, and how the paths of its tracked files begin. The first that is in use has the hooks.
_FILES = {
    "pre-commit": (".pre-commit-config.yaml",),
    "lefthook": (".lefthook/", "lefthook.", ".lefthook.", ".config/lefthook."),
    "husky": (".husky/",),
    "native": (".githooks/",),
}

CI_SERVICES = Registry[CIService](__name__, "SERVICE", _VARIABLES)
HOOK_RUNNERS = Registry[HookRunner](__name__, "RUNNER", _FILES)


def host_reading(path: str) -> str | None:
    """The name of the CI service or hook runner that takes its orders from this file."""
    runner = next((name for name, starts in _FILES.items() if path.startswith(starts)), None)
    service = ci_service(path)
    return runner or (service if service in _VARIABLES else None)


def read_wiring(path: str, data: bytes) -> Wiring:
    name = host_reading(path) or ""
    host = CI_SERVICES.get(name) or HOOK_RUNNERS[name]
    return parse_file(path, data, partial(host.wiring, path))


def services_here() -> list[CIService]:
    """Those whose variables are set."""
    return [CI_SERVICES[name] for name, start in _VARIABLES.items() if any(key.startswith(start) for key in os.environ)]


def current_run() -> CIRun:
    """What the CI service says about this run. Outside CI, nothing."""
    return next(filter(any, (service.run() for service in services_here())), CIRun())


def current_run_address() -> str | None:
    return next(filter(None, (service.address() for service in services_here())), None)
