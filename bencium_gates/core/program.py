"""Where this program is installed."""

import os
import shlex
import shutil
import sys
import sysconfig
from functools import cache

from bencium_gates.core.fix import NAME


def executable() -> str | None:
    """This installation's console script."""
    for candidate in (sys.argv[0], f"{sysconfig.get_path('scripts')}/{NAME}"):
        if os.path.basename(candidate) == NAME and os.access(candidate, os.X_OK):
            return os.path.abspath(candidate)
    return None


@cache
def program() -> str:
    """How the user can call us from their own shell."""
    folders = os.get_exec_path()
    if "PRE_COMMIT" in os.environ:  # it puts our private environment on PATH for the hook alone
        folders = [folder for folder in folders if folder != os.path.dirname(sys.executable)]
    if shutil.which(NAME, path=os.pathsep.join(folders)):
        return NAME
    script = executable()
    return shlex.join([script] if script else [sys.executable, "-P", "-m", "bencium_gates"])
