#!/usr/bin/env bash
# Builds both targets of the real Dockerfile and writes them to DIR/slim.tar and DIR/renderer.tar.
set -euo pipefail

out=${1:?usage: images.sh DIR}
here=$(dirname "$(realpath "$0")")
base=localhost/node-base:local

buildah inspect --type image "$base" >/dev/null 2>&1 || "$here/base-image.sh" "$base"

trust=()
[[ -z ${NODE_EXTRA_CA_CERTS:-} ]] ||
  trust=(--volume "$NODE_EXTRA_CA_CERTS:/run/ca.crt:ro" --build-arg NODE_EXTRA_CA_CERTS=/run/ca.crt)

pushes=()
for target in slim renderer; do
  image=localhost/meerkat:$target
  buildah bud --quiet --isolation chroot --layers --jobs 2 --pull-never --build-arg BASE_IMAGE="$base" "${trust[@]}" \
    --file "$here/../../engine-image/Dockerfile" --target "$target" --tag "$image" "$here/../.."
  rm -f "$out/$target.tar"
  buildah push --quiet "$image" "docker-archive:$out/$target.tar:$image" &
  pushes+=($!)
done
for push in "${pushes[@]}"; do wait "$push"; done
