# shellcheck shell=bash
# Sourced from the repository's root: `use_venv DIR PIP_ARGS...` makes a virtualenv, installs into it and puts it on PATH.

use_venv() {
  local folder=$1 python
  shift
  if [ ! -x "$folder/bin/python" ]; then
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11} ""; do
      [ -n "$python" ] || { echo "error: Python 3.11 or later is needed" >&2 && return 2; }
      "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    "$python" -m venv "$folder"
  fi
  echo "Installing into $folder" >&2
  "$folder/bin/python" -m pip install --quiet --quiet --disable-pip-version-check "$@"
  PATH="$(cd "$folder/bin" && pwd):$PATH"
}
