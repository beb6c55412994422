#!/usr/bin/env bash
# shellcheck disable=SC2034
# HiveOS's agent sources this file about every ten seconds, and reads `khs` and `stats`. Both must
# be set even if the miner does not answer, and the file must never exit.
stats=$(
    # shellcheck source=packaging/hiveos/h-manifest.conf
    . "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"
    # The extra arguments may have moved the status page, for example to let the network see it.
    address=$(tr '\n' ' ' <"$SLUICE_FOLDER/arguments" |
        sed -nE 's/(^|.* )--(api|api-bind-http|http-port)[ =]([^ ]{2,}).*/\3/p')
    address=${address:-$SLUICE_API}
    [[ $address == *:* ]] || address=127.0.0.1:$address
    curl --silent --fail --noproxy '*' --max-time 5 "http://${address/#0.0.0.0/127.0.0.1}/status.json" |
        jq --compact-output '
        def from_hex: explode | reduce .[] as $digit (0; 16 * . + $digit - (if $digit > 57 then 87 else 48 end));
        [.devices[].shares.failed_verification] as $invalid | {
            hs: [.devices[].rate / 1000], hs_units: "khs",
            temp: [.devices[].celsius | . // 0 | floor], fan: [.devices[].fan_percent | . // 0 | floor],
            bus_numbers: [.devices[].pci_address | if . then split(":")[1] | from_hex else null end],
            ar: [.total.shares.accepted, .total.shares.rejected, ($invalid | add // 0),
                 ($invalid | map(tostring) | join(";"))],
            uptime: (.seconds | floor), ver: .version, algo: .algorithm}'
) || stats=
stats=${stats:-null}
khs=$(jq '.hs // [] | add // 0' <<<"$stats")
