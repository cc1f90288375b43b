#!/bin/sh
# Written by `bencium-gates install`. `bencium-gates uninstall` puts back the hook that was here.
bencium_gates=<< program >>
[ -x "$bencium_gates" ] || bencium_gates=$(command -v bencium-gates) || {
  echo "error: bencium-gates is no longer where it was installed, and is not on PATH" >&2
  echo "help: install it again, then: bencium-gates install" >&2
  exit 2
}

kept="${0%/*}/<< hook >>.before-bencium"
run_kept() {
  [ -x "$kept" ] && [ -z "${BENCIUM_GATES_PROBE-}" ] || return 0
  # pre-commit, installed again over us, would otherwise be asked to run itself.
  [ -z "${PRE_COMMIT_RUNNING_LEGACY-}" ] || ! grep -q pre_commit "$kept" || return 0
  read -r first_line <"$kept"
  # Many shell hooks find their work by their own name, so they get the name that they had.
  # shellcheck disable=SC2016,SC2086
  case "$first_line" in
    '#!'*[/\ ]sh | '#!'*[/\ ]bash) KEPT_HOOK=$kept ${first_line#??} -c '. "$KEPT_HOOK"' "${0%/*}/<< hook >>" "$@" ;;
    *) "$kept" "$@" ;;
  esac
}

{% if hook == "pre-push" %}
refs=$(cat)
print_refs() { [ -z "$refs" ] || printf '%s\n' "$refs"; }
print_refs | run_kept "$@" || exit
print_refs | "$bencium_gates" hook << hook >> "$@"
{% else %}
run_kept "$@" || exit
exec "$bencium_gates" hook << hook >> "$@"
{% endif %}
