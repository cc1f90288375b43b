"""What a path is, told from its name alone.

Hooks and the audit ask this about every changed path, so nothing here imports a parser.
"""

from bencium_gates.readers.paths.infrastructure import ci_service, infrastructure_kind
from bencium_gates.readers.paths.manifests import compiled_from, is_lock_file, is_manifest, may_pin_versions
from bencium_gates.readers.paths.scripts import may_be_executed
from bencium_gates.readers.paths.settings import is_test_settings, runner_configured_by

__all__ = [
    "ci_service",
    "compiled_from",
    "infrastructure_kind",
    "is_lock_file",
    "is_manifest",
    "is_test_settings",
    "may_be_executed",
    "may_pin_versions",
    "runner_configured_by",
]
