bencium_gates=<< program >> || bencium_gates=bencium-gates
{% if hook == "pre-push" %}
refs=$(cat)
printf '%s\n' "$refs" | "$bencium_gates" hook << hook >> "$@" || exit
exec << "<<" >>REFS
$refs
REFS
{% else %}
"$bencium_gates" hook << hook >> "$@" || exit
{% endif %}
