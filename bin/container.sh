# Sourced by the launcher, after toolchain.sh. Where set-up cannot install the engine, commands run in the image.

# Sets $containers to docker or podman. MEERKAT_CONTAINER names one of them, or is "none".
uses_container() {
  is_checkout || return 1
  case ${MEERKAT_CONTAINER:-} in
    none) return 1 ;;
    ?*) containers=$MEERKAT_CONTAINER && return ;;
  esac
  if [ "$(uname)" = Linux ]; then
    ! command -v apt-get >/dev/null || return 1
    ! freeciv-server --version 2>&1 | grep -q ' 3\.0\.' || return 1
  fi
  containers=$(command -v docker || command -v podman) || return 1
  # Docker's client is often there with no daemon.
  if command -v podman >/dev/null && ! docker info >/dev/null 2>&1; then containers=podman; fi
}

# Sets $image, which is named after the sources and so is built once for each version of them.
find_image() {
  image=localhost/meerkat:checkout-$(cd "$root" && find $sources -type f -exec cksum {} + | sort | cksum | tr ' ' -)
  "$containers" image inspect "$image" >/dev/null 2>&1 && return
  say "building the image $image with ${containers##*/}"
  "$containers" build ${MEERKAT_BUILD_FLAGS:-} --file "$root/engine-image/Dockerfile" --tag "$image" "$root" >&2
}

# The values of one flag among a command's arguments, a line each: values_of FLAG ARGS…
values_of() {
  flag=$1 previous=
  shift
  for word; do
    [ "$previous" != "$flag" ] || echo "$word"
    case $word in "$flag"=*) echo "${word#*=}" ;; esac
    previous=$word
  done
}

# The files and folders that the arguments or the environment name, a line each.
named_paths() {
  {
    printf '%s\n' "$@" | sed 's/^--[a-z-]*=//' | tr , '\n'
    env | sed -nE 's/^(MEERKAT_[A-Z_]+|NODE_EXTRA_CA_CERTS)=//p'
    values_of --out "$@" | while read -r out; do dirname "$out"; done
  } | while read -r path; do
    [ ! -e "$path" ] || echo "$(cd "$(dirname -- "$path")" && pwd)/$(basename -- "$path")" | sed 's,^//,/,; s,/\.$,,'
  done
}

# The variables to pass on: settings, providers' keys and addresses, and any key that a profile names.
variable_names() {
  env | sed -nE 's/^(MEERKAT_[A-Z_]+|[A-Z0-9_]+_(API_KEY|BASE_URL))=.*/\1/p'
  printf '%s\n' TURN_DEADLINE_SECONDS HTTPS_PROXY NO_PROXY NODE_EXTRA_CA_CERTS TZ
  named_paths "$@" | while read -r path; do
    [ ! -f "$path" ] || grep -aoE "apiKeyEnv[\"': ]+[A-Za-z0-9_]+" "$path" | grep -oE '[A-Za-z0-9_]+$' || true
  done
}

# The flags of `docker run`, a line each. Paths are the same inside as outside, and no key is on the command line.
container_flags() {
  printf '%s\n' --rm --interactive "--user=$(id -u):$(id -g)" "--workdir=$PWD" "--env=MEERKAT_DATA=$data"
  # What is written outside the mounted folders then fails, and does not vanish with the container.
  printf '%s\n' --read-only --tmpfs=/scratch:mode=1777 --env=TMPDIR=/scratch --env=HOME=/scratch
  if [ -t 0 ] && [ -t 1 ]; then echo --tty; fi
  if [ "${containers##*/}" = podman ] && [ "$(id -u)" != 0 ]; then echo --userns=keep-id; fi
  echo --security-opt=label=disable
  { echo "$PWD" && echo "$data" && named_paths "$@"; } | sort -u | sed 's/.*/--volume=&:&/'
  variable_names "$@" | sort -u | sed '/^MEERKAT_DATA$/d; s/^/--env=/'
  if [ "$(uname)" = Linux ]; then
    echo --network=host
  elif [ -n "$port" ]; then
    # Containers with networks of their own cannot see each other's claims, so the name keeps a second one out.
    printf '%s\n' "--publish=${host:-127.0.0.1}:$port:$port" "--name=meerkat-$1-$(echo "$data" | cksum | tr ' ' -)"
  fi
}

run_in_container() {
  find_image
  data=$(values_of --data "$@" | tail -n 1)
  data=${data:-${MEERKAT_DATA:-${XDG_DATA_HOME:-$HOME/.local/share}/meerkat}}
  mkdir -p "$data"
  data=$(cd "$data" && pwd)
  host=$(values_of --host "$@" | tail -n 1)
  port=$(values_of --port "$@" | tail -n 1)
  case ${1:-} in
    serve) port=${port:-8080} ;;
    run) port=${port:-8081} ;;
  esac
  flags=$(container_flags "$@")
  if [ "$(uname)" != Linux ] && [ -n "$port" ]; then set -- "$@" --host 0.0.0.0 --port "$port"; fi
  set -f
  IFS='
'
  exec "$containers" run $flags "$image" "$@"
}
