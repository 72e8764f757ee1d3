# Sourced by the scripts beside it, which set $root. Messages go to stderr: stdout belongs to the command.

node_cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/meerkat/node

say() { echo "meerkat: $*" >&2; }

# Runs a step while no other launcher runs one on the same folder.
alone_in() {
  (
    if command -v flock >/dev/null; then flock 9; fi
    "$2" >&2
  ) 9<"$1"
}

# Sets $version.
is_recent_node() {
  version=$("$1" --version 2>/dev/null) || return 1
  case $version in
    v2[4-9].* | v[3-9][0-9].*) return 0 ;;
    *) return 1 ;;
  esac
}

install_node() {
  if is_recent_node "$node_cache/bin/node"; then return; fi
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    say "Node 24 or later is needed. Install it, or install micromamba, with which meerkat fetches its own."
    exit 1
  }
  say "installing Node 24 from conda-forge in $node_cache"
  rm -rf "$node_cache"
  "$conda" create --yes --quiet --prefix "$node_cache" --override-channels --channel conda-forge nodejs=24
}

# conda-forge builds Node without its start-up snapshot, which costs each of a match's processes 40 to 70 ms.
make_snapshot() {
  "$node" --snapshot-blob "$snapshot.draft" --build-snapshot "$root/bin/snapshot.cjs" && mv "$snapshot.draft" "$snapshot"
}

# Sets $node, and $snapshot where it has one.
find_node() {
  snapshot=
  node=$(command -v node) && [ "$node" != "$node_cache/bin/node" ] && is_recent_node "$node" && return
  node=$node_cache/bin/node
  if ! is_recent_node "$node"; then
    mkdir -p "${node_cache%/*}"
    alone_in "${node_cache%/*}" install_node
    is_recent_node "$node"
  fi
  snapshot=$node-$version.snapshot
  [ -f "$snapshot" ] || alone_in "$node_cache" make_snapshot 2>/dev/null || snapshot=
}

has_packages() { cmp -s "$root/package-lock.json" "$root/node_modules/.installed-lock.json"; }

install_packages() {
  if has_packages; then return; fi
  say "installing npm packages in $root/node_modules"
  cd "$root"
  # The flags undo what an npm that is packing or installing meerkat passes down.
  PATH=${node%/*}:$PATH npm ci --include=dev --ignore-scripts --no-audit --no-fund \
    --global=false --dry-run=false --prefix "$root"
  cp package-lock.json node_modules/.installed-lock.json
}

has_build() {
  [ -f "$root/dist/meerkat.js" ] && [ -z "$(
    cd "$root" && find api bin cli drivers engine-image experiments lib local match operator pages render seat \
      package*.json
      -newer dist/meerkat.js 2>/dev/null
  )" ]
}

build() { has_build || "$node" "$root/bin/build.js"; }

# An installed package has no sources, and comes built.
update_checkout() {
  [ -f "$root/cli/main.ts" ] || return 0
  has_packages || alone_in "$root" install_packages
  has_build || alone_in "$root" build
}
