#!/usr/bin/env bash
# A short tour with real commits, in a temporary project that is removed afterwards.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/venv.sh
use_venv "${VENV:-.venv}" --editable .

tour=$(mktemp -d)
trap 'rm -rf "$tour"' EXIT
mkdir "$tour/shop"
cd "$tour/shop"
# shellcheck disable=SC2046
unset $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL="$tour/gitconfig" GIT_CONFIG_NOSYSTEM=1
git config --global user.name You
git config --global user.email you@example.com

step() { printf '\n== %s\n' "$1"; }
# Runs a command, and ends the tour if its exit code is not the one promised.
expect() {
  local code=0
  printf '$ %s\n' "$2"
  bash -c "$2" </dev/null 2>&1 || code=$?
  [ "$code" = "$1" ] || { echo "error: expected exit $1, got $code" >&2 && exit 1; }
}

step "Adopt the gates"
expect 0 'bencium-gates init --yes --test "python -m unittest" --commit > /dev/null'

step "Source cannot be committed while planning"
expect 0 'bencium-gates next "Add totals"'
printf 'def total(prices):\n    return sum(prices)\n' >shop.py
cat >test_shop.py <<'PYTHON'
import unittest

from shop import total


class TotalTest(unittest.TestCase):
    def test_adds_prices(self):
        self.assertEqual(total([2, 3]), 5)
PYTHON
echo redis >requirements.txt
expect 1 'git add --all && git commit -qm "Add totals"'

step "A person approves the plan"
cat >.harness/plans/add-totals.md <<'PLAN'
# Add totals
## Problem
A basket has no total.
## Files
- shop.py
- test_shop.py
- requirements.txt
## Approach
Sum the prices. Baskets will live in Redis.
## Done when
A basket of 2 and 3 costs 5.
PLAN
expect 0 'bencium-gates approve --by You 2> /dev/null'

step "A new dependency needs a decision"
expect 1 'git commit -qm "Add totals"'
expect 0 'bencium-gates decide "Use redis" --why "Baskets must survive a restart"'
expect 0 'git commit -qm "Add totals" && bencium-gates done --commit'

step "Nothing ships unverified"
expect 1 'bencium-gates deploy-gate'
expect 0 'bencium-gates verify --commit'
expect 0 'bencium-gates deploy-gate'
