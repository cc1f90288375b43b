#!/usr/bin/env bash
# Installs the program from the action's own checkout, and puts it, but not its Python, on PATH.
set -euo pipefail

source_folder=$(cd "$(dirname "$0")/.." && pwd)
home="$RUNNER_TEMP/bencium-gates"

if [ ! -x "$home/bin/bencium-gates" ]; then
  for python in python3 /usr/bin/python3 python3.{14,13,12,11} ""; do
    if [ -z "$python" ]; then
      echo "::error::bencium-gates needs Python 3.11 or later; add actions/setup-python before this step"
      exit 2
    fi
    "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
  done
  "$python" -I -m venv "$home/venv"
  "$home/venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$source_folder"
  mkdir -p "$home/bin"
  ln -s "$home/venv/bin/bencium-gates" "$home/bin/"
fi
echo "$home/bin" >>"$GITHUB_PATH"
