#!/bin/sh
# Written by `bencium-gates install`. `bencium-gates uninstall` puts back the hook that was here.
{% include "hooks/find.jinja" %}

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
    *) run_as_copy "$@" ;;
  esac
}
# So do other programs. A copy gets that name, in a folder at the same depth that links to the hook's neighbours.
run_as_copy() (
  hooks=$(CDPATH='' cd "${0%/*}" && pwd) && twin=$(mktemp -d "$hooks.XXXXXX") || exit
  trap 'rm -r "$twin"' EXIT
  trap 'exit 1' HUP INT TERM
  ln -s "$hooks"/* "$twin" && rm "$twin/<< hook >>" && cp -P "$kept" "$twin/<< hook >>" && "$twin/<< hook >>" "$@"
)

{% if hook == "pre-push" %}
refs=$(cat)
print_refs() { [ -z "$refs" ] || printf '%s\n' "$refs"; }
print_refs | run_kept "$@" || exit
print_refs | "$bencium_gates" hook << hook >> "$@"
{% elif hook == "pre-commit" %}
run_kept "$@" || exit
export BENCIUM_GATES_COMMIT="$PPID ${GIT_AUTHOR_DATE-}"
exec "$bencium_gates" hook << hook >> "$@"
{% else %}
# pre-commit leaves a note, good for one use, when only a citation in the message could still change its verdict.
is_settled() {
  note="${1%/*}/bencium-gates/skip-<< hook >>"
  # shellcheck disable=SC3013
  [ -w "$note" ] && [ -f "$GIT_INDEX_FILE" ] && [ "$note" -nt "$GIT_INDEX_FILE" ] || return
  IFS= read -r commit <"$note" && : >"$note" && [ "$commit" = "$PPID ${GIT_AUTHOR_DATE-}" ] || return
  size=0
  while IFS= read -r line || [ -n "$line" ]; do
    size=$((size + {% raw %}${#line}{% endraw %} + 1))
    [ "$size" -lt 10000 ] || return
    case "$line" in
      *[Dd][Ee][Cc][Ii][Ss][Ii][Oo][Nn]*:*) return 1 ;;
      *'------------------------ >8 ------------------------'*) break ;;
    esac
  done <"$1"
}

run_kept "$@" || exit
is_settled "${1-}" || exec "$bencium_gates" hook << hook >> "$@"
{% endif %}
