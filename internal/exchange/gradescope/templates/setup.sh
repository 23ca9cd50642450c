#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -eu
cd "$(dirname "$0")"
# Every user may run gavel, as the uid sandbox needs, and none may read it.
chmod 711 gavel
chmod 700 .

@TOOLCHAINS@

# shellcheck source=/dev/null
. ./versions.sh
@VERSIONS@

# This fills the cache, so that no submission pays for it. A sandbox need not work while the image is built.
./gavel doctor -C course --sandbox none
