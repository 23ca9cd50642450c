#!/bin/sh
# Installs the toolchains that are missing, and puts gavel in .ci/bin.
set -eu

# The address of gavel's Git repository, or of a release's .tar.gz for Linux.
# A variable GAVEL_SOURCE in the repository's CI settings takes its place.
source=''
source=${GAVEL_SOURCE:-$source}
if [ -z "$source" ]; then
  echo 'Say where gavel comes from: set the CI variable GAVEL_SOURCE, or edit .ci/install-gavel.sh.' >&2
  exit 2
fi

missing=
command -v python3 >/dev/null || missing="$missing python3"
dpkg -s python3-pytest >/dev/null 2>&1 || missing="$missing python3-pytest"
if [ -n "$missing" ]; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

mkdir -p .ci/bin
bin=$PWD/.ci/bin
temp=$(mktemp -d)
trap 'rm -rf "$temp"' EXIT
case $source in
  *.tar.gz)
    curl -fsSL -o "$temp/gavel.tar.gz" "$source"
    tar -xzf "$temp/gavel.tar.gz" -C "$temp" --strip-components=1
    cp "$temp/gavel" "$bin/gavel" ;;
  *)
    git clone -q --depth 1 -- "$source" "$temp/gavel"
    go -C "$temp/gavel" build -o "$bin/gavel" . ;;
esac
