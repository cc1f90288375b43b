#!/usr/bin/env bash
# Runs the gate that the action's inputs ask for. They arrive as variables, never pasted into a script.
set -euo pipefail

refuse() {
  echo "::error::$1"
  exit 2
}

for flag in "$RERUN" "$ALLOW_OVERRIDE" "$RECORD"; do
  case "$flag" in true | false) ;; *) refuse "rerun, record and allow-override must be true or false" ;; esac
done

# In a container job the checkout has another owner, and what actions/checkout told git of that has ended with it.
if [ -e .git ] && ! git rev-parse --git-dir >/dev/null 2>&1; then
  git config --global --add safe.directory "$PWD"
fi

case "$GATE" in
  audit | deploy | verify | record) ;;
  install) exit ;;
  recheck) exec bencium-gates recheck ;;
  replay) exec bencium-gates replay --waived-by "$WAIVED_BY" ;;
  replay-needed)
    needed=$(bencium-gates replay --needed)
    echo "needed=$needed" >>"$GITHUB_OUTPUT"
    exit
    ;;
  *) refuse "gate must be audit, replay, replay-needed, deploy, verify, record, recheck or install" ;;
esac

trust=(${ALLOWED_SIGNERS:+--allowed-signers "$ALLOWED_SIGNERS"})
release=(--env "$ENVIRONMENT" ${trust[@]+"${trust[@]}"})

if [ "$ALLOW_OVERRIDE" = true ]; then
  [ "$GITHUB_EVENT_NAME" = workflow_dispatch ] || refuse "allow-override is only for a manual run (workflow_dispatch)"
  release+=(--allow-override)
  verdict=$(GITHUB_ACTIONS='' bencium-gates deploy-gate --json "${release[@]}" || true)
  if [[ $GATE != record && $verdict == *$'\n  "result": "OVERRIDDEN"'* ]]; then
    exec bencium-gates deploy-gate "${release[@]}"
  fi
fi

case "$GATE" in
  audit)
    [ "$RECORD" = false ] || trust+=(--record ${KEY:+--key "$KEY"})
    exec bencium-gates audit --summary ${trust[@]+"${trust[@]}"}
    ;;
  record) exec bencium-gates deploy --record "${release[@]}" ${KEY:+--key "$KEY"} ;;
  deploy) [ "$RERUN" = false ] || release+=(--rerun) ;;
  verify)
    git config user.name >/dev/null || git config user.name bencium-gates
    git config user.email >/dev/null || git config user.email bencium-gates
    bencium-gates verify --commit --unattended ${KEY:+--key "$KEY"}
    ;;
esac
exec bencium-gates deploy-gate "${release[@]}"
