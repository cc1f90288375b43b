"""The forge that this run may ask."""

from bencium_gates.hosts import services_here
from bencium_gates.hosts.forge import Forge
from bencium_gates.hosts.token import token


def current_forge() -> Forge | None:
    return next(filter(None, (service.forge(token()) for service in services_here())), None) if token() else None
