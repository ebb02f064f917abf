#!/usr/bin/env bash
# Builds docker/Dockerfile on a fresh Debian 12 with Buildah, which needs no Docker engine and no
# registry, and plays a match in the image. Run it as root.
set -euo pipefail
cd "$(dirname "$0")/.."
((EUID == 0)) || { echo "Building the image without Docker needs root." >&2 && exit 1; }

work=$(mktemp -d)
server=
clean_up() {
  [[ -z $server ]] || kill "$server" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap clean_up EXIT
buildah=(buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs)

sources=/etc/apt/sources.list.d/debian.sources
[[ -f $sources ]] || sources=/etc/apt/sources.list
mmdebstrap --quiet --variant=apt bookworm "$work/rootfs.tar" "$sources"
base=$("${buildah[@]}" from scratch)
"${buildah[@]}" add --quiet "$base" "$work/rootfs.tar" /
"${buildah[@]}" commit --quiet --rm "$base" localhost/base
cache=$(ccache --get-config cache_dir 2>/dev/null) || cache=$work/ccache
mkdir -p "$cache"
"${buildah[@]}" bud --isolation chroot --pull-never --format docker --build-arg BASE=localhost/base \
  --volume "${NODE_EXTRA_CA_CERTS:-/etc/ssl/certs/ca-certificates.crt}:/run/trusted.crt:ro" \
  --build-arg NODE_EXTRA_CA_CERTS=/run/trusted.crt \
  --volume "$cache:/root/.cache/ccache" --file docker/Dockerfile --tag localhost/truearc .
"${buildah[@]}" images localhost/truearc

install -d -o 65532 "$work/secrets"
container=$("${buildah[@]}" from --pull-never localhost/truearc)
inside=("${buildah[@]}" run --isolation chroot --volume "$work/secrets:/run/secrets" "$container" --)
"${inside[@]}" truearc token --new-key /run/secrets/key
"${inside[@]}" truearc token --new-key /run/secrets/secret
[[ $(stat -c %u "$work/secrets/key") == 65532 ]] || { echo "The image runs as root." >&2 && exit 1; }
"${inside[@]}" truearc token --new-key /var/lib/truearc/key --if-missing

mkfifo "$work/addresses"
"${inside[@]}" truearc serve --bind 127.0.0.1:0 --http 127.0.0.1:0 --json \
  --key-file /run/secrets/key --secret-file /run/secrets/secret >"$work/addresses" 2>"$work/log" &
server=$!
read -r addresses <"$work/addresses" || { cat "$work/log" >&2 && exit 1; }
[[ $addresses =~ \"http\":\"([^\"]+)\" ]]
"${inside[@]}" truearc health --http "${BASH_REMATCH[1]#http://}"
"${inside[@]}" truearc-bots --server "${BASH_REMATCH[1]}" --secret-file /run/secrets/secret \
  --game /usr/share/truearc/range.toml --seconds 3
