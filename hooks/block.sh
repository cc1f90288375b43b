{% include "hooks/find.jinja" %}
{% if hook == "pre-push" %}
bencium_refs=$(cat)
printf '%s\n' "$bencium_refs" | "$bencium_gates" hook << hook >> "$@" || exit
[ -z "$bencium_refs" ] || exec << "<<" >>REFS
$bencium_refs
REFS
{% else %}
"$bencium_gates" hook << hook >> "$@" || exit
{% endif %}
