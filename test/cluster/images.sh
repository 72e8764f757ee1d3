#!/usr/bin/env bash
# Builds both targets of the real Dockerfile and writes them to DIR/slim.tar and DIR/renderer.tar.
set -euo pipefail

out=${1:?usage: images.sh DIR}
here=$(dirname "$(realpath "$0")")
source "$here/tools.sh"

buildah inspect --type image "$base_image" >/dev/null 2>&1 || "$here/base-image.sh" "$base_image"

pushes=()
for target in slim renderer; do
  image=localhost/meerkat:$target
  buildah bud --quiet --jobs 2 $IMAGE_BUILD_FLAGS \
    --file "$here/../../engine-image/Dockerfile" --target "$target" --tag "$image" "$here/../.."
  rm -f "$out/$target.tar"
  buildah push --quiet "$image" "docker-archive:$out/$target.tar:$image" &
  pushes+=($!)
done
for push in "${pushes[@]}"; do wait "$push"; done
