# Sourced by the scripts beside it, which set $root. Messages go to stderr: stdout belongs to the command.

node_cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/meerkat/node
sources='api bin cli drivers engine-image experiments lib local match operator pages render seat package.json package-lock.json'

say() { echo "meerkat: $*" >&2; }

# Runs a step while no other launcher runs one on the same folder.
alone_in() {
  (
    if command -v flock >/dev/null; then flock 9; fi
    "$2" >&2
  ) 9<"$1"
}

is_recent_node() {
  case $("$1" --version 2>/dev/null) in
    v2[6-9].* | v[3-9][0-9].*) return 0 ;;
    *) return 1 ;;
  esac
}

install_node() {
  if is_recent_node "$node_cache/bin/node"; then return; fi
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    say "Node 26 or later is needed. Install it, or install micromamba, with which meerkat fetches its own."
    exit 1
  }
  say "installing Node 26 from conda-forge in $node_cache"
  rm -rf "$node_cache"
  "$conda" create --yes --quiet --prefix "$node_cache" --override-channels --channel conda-forge nodejs=26
}

# Sets $node.
find_node() {
  node=$(command -v node) && is_recent_node "$node" && return
  node=$node_cache/bin/node
  is_recent_node "$node" && return
  mkdir -p "${node_cache%/*}"
  alone_in "${node_cache%/*}" install_node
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
  [ -f "$root/dist/meerkat.js" ] && [ -z "$(cd "$root" && find $sources -newer dist/meerkat.js 2>/dev/null)" ]
}

build() { has_build || "$node" "$root/bin/build.js"; }

# An installed package has no sources, and comes built.
is_checkout() { [ -f "$root/cli/main.ts" ]; }

update_checkout() {
  is_checkout || return 0
  has_packages || alone_in "$root" install_packages
  has_build || alone_in "$root" build
}

# Also deletes the copies that no process holds, but for the newest, which a launcher may be about to lock.
copy_build() {
  if [ -d "$package" ]; then return; fi
  mkdir -p "$root/.builds"
  cd "$root/.builds"
  for old in $(ls -t | tail -n +2); do flock --nonblock "$old" rm -rf "$old" 2>/dev/null || true; done
  mkdir -p "draft-$$/node_modules"
  cp -R ../dist "draft-$$"
  cp -R ../node_modules/@napi-rs "draft-$$/node_modules"
  ln -s ../../docs "draft-$$"
  mv "draft-$$" "$package"
}

# Sets $package. A running meerkat loads code and starts children for days, during which a checkout may be built
# again. So it runs from a copy of its build, and keeps that copy locked.
find_package() {
  package=$root
  is_checkout || return 0
  package=$root/.builds/$(cat "$root/package-lock.json" "$root/dist/meerkat.js" "$root/dist/barrier.js" | cksum | tr ' ' -)
  [ -d "$package" ] || alone_in "$root" copy_build
  exec 8<"$package"
  if command -v flock >/dev/null; then flock --shared 8; fi
}
