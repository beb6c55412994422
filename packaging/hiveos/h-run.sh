#!/usr/bin/env bash
# HiveOS runs this file, and runs it again whenever it ends.
# shellcheck source=packaging/hiveos/h-manifest.conf
. "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"

if ! mapfile -t arguments <"$SLUICE_FOLDER/arguments"; then
    echo "sluice cannot use the flight sheet; is a quote in its extra arguments left open?" >&2
    exit 2
fi
mkdir -p "$(dirname "$CUSTOM_LOG_BASENAME")"
# A copy of NVRTC may be put in the package's folder.
export LD_LIBRARY_PATH=$SLUICE_FOLDER${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
exec "$SLUICE_FOLDER/sluice" mine --config "$CUSTOM_CONFIG_FILENAME" \
    --log-file "$CUSTOM_LOG_BASENAME.log" "${arguments[@]}"
