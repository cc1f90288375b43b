#!/usr/bin/env bash
# Runs the gate that the action's inputs ask for. They arrive as variables, never pasted into a script.
set -euo pipefail

refuse() {
  echo "::error::$1"
  exit 2
}

for flag in "$RERUN" "$ALLOW_OVERRIDE"; do
  case "$flag" in true | false) ;; *) refuse "rerun and allow-override must be true or false" ;; esac
done
case "$GATE" in
  audit | deploy | verify) ;;
  replay) exec bencium-gates replay ;;
  replay-needed)
    needed=$(bencium-gates replay --needed)
    echo "needed=$needed" >>"$GITHUB_OUTPUT"
    exit
    ;;
  *) refuse "gate must be audit, replay, replay-needed, deploy or verify" ;;
esac

trust=()
[ -z "$ALLOWED_SIGNERS" ] || trust=(--allowed-signers "$ALLOWED_SIGNERS")

if [ "$ALLOW_OVERRIDE" = true ]; then
  [ "$GITHUB_EVENT_NAME" = workflow_dispatch ] || refuse "allow-override is only for a manual run (workflow_dispatch)"
  verdict=$(GITHUB_ACTIONS='' bencium-gates deploy-gate --allow-override --json ${trust[@]+"${trust[@]}"} || true)
  if [[ $verdict == *$'\n  "result": "OVERRIDDEN"'* ]]; then
    exec bencium-gates deploy-gate --allow-override ${trust[@]+"${trust[@]}"}
  fi
fi

case "$GATE" in
  audit) exec bencium-gates audit ${trust[@]+"${trust[@]}"} ;;
  deploy) [ "$RERUN" = false ] || trust+=(--rerun) ;;
  verify)
    git config user.name >/dev/null || git config user.name bencium-gates
    git config user.email >/dev/null || git config user.email bencium-gates
    bencium-gates verify --commit --unattended ${KEY:+--key "$KEY"}
    ;;
esac
exec bencium-gates deploy-gate ${trust[@]+"${trust[@]}"}
