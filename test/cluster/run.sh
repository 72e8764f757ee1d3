#!/usr/bin/env bash
# Builds the images, starts a throwaway cluster and runs the cluster tests on its network. Needs root.
#
#   run.sh            the tests
#   run.sh CMD...     another command in their place, such as `vitest run -c test/cluster/vitest.config.ts survival`
set -euo pipefail

here=$(dirname "$(realpath "$0")")
cd "$here/../.."
[[ $EUID == 0 ]] || { echo "the test cluster runs real pods, which needs root" >&2; exit 1; }
(($#)) || set -- node_modules/.bin/vitest run --config test/cluster/vitest.config.ts

work=$(mktemp -d)
export CLUSTER_NAME=meerkat-test-$$ CLUSTER_STATE=$work/state
cleanup() {
  # An image build that is cut short would leave its mounts behind.
  wait
  "$here/cluster.sh" down
  rm -rf --one-file-system "$work"
}
trap cleanup EXIT

source "$here/tools.sh"
install_debian_packages
"$here/images.sh" "$work" >&2 &
building=$!
install_kubernetes "$kubernetes"
"$here/cluster.sh" up
wait "$building"
# The second node renders nothing.
"$here/cluster.sh" load-second "$work/slim.tar" >&2 &
loading=$!
for archive in "$work"/*.tar; do "$here/cluster.sh" load "$archive" >&2; done
wait "$loading"
echo "[${SECONDS}s] images loaded" >&2

"$here/cluster.sh" run "$@"
