#!/usr/bin/env bash
# HiveOS sources this file before each start. It turns the flight sheet into sluice's config, and
# saves the extra arguments beside that. The subshell keeps its variables out of HiveOS's scripts.
(
    # shellcheck source=packaging/hiveos/h-manifest.conf
    . "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"
    umask 077

    # h-run.sh does not start without this file, so a mistake below cannot go unnoticed.
    rm -f "$SLUICE_FOLDER/arguments"

    # A string or a list of strings in JSON is valid TOML too. HiveOS puts white space between URLs.
    jq --null-input --raw-output --arg algorithm "${CUSTOM_ALGO:-}" --arg url "${CUSTOM_URL:-}" \
        --arg user "${CUSTOM_TEMPLATE:-}" --arg pass "${CUSTOM_PASS:-x}" --arg api "$SLUICE_API" '
        def words: explode | map(if . < 32 then 32 else . end) | implode | split(" ") | map(select(. != ""));
        {$algorithm, url: ($url | words), user: ($user | words | join(" ")),
         pass: ($pass | rtrimstr("\n") | rtrimstr("\r")), device: "gpu", api: $api}
        | to_entries[] | select(.value | length > 0) | "\(.key) = \(.value | tojson)"' \
        >"$CUSTOM_CONFIG_FILENAME" || exit

    # xargs splits at spaces and respects quotes, but never runs or expands anything.
    tr -d '\r' <<<"${CUSTOM_USER_CONFIG:-}" | xargs --no-run-if-empty printf '%s\n' >"$SLUICE_FOLDER/arguments" ||
        rm "$SLUICE_FOLDER/arguments"
)
