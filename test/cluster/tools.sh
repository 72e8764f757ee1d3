# Sourced by run.sh. Installs what the test cluster needs, where it is missing, and puts it on PATH.

install_debian_packages() {
  local package missing=()
  for package in containerd runc containernetworking-plugins iptables iproute2 conntrack \
    buildah podman mmdebstrap openssl gcc libc6-dev; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "installing ${missing[*]}" >&2
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}

install_kubernetes() { # PREFIX
  [[ ! -x $1/bin/kubelet || ! -x $1/bin/helm ]] || return 0
  command -v micromamba >/dev/null || {
    echo "the cluster tests take Kubernetes from conda-forge; install micromamba" >&2
    return 1
  }
  echo "installing Kubernetes from conda-forge in $1" >&2
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
    kubernetes-{server,node,client}=1.34.3 kubernetes-helm etcd coredns >&2
}

kubernetes=${XDG_CACHE_HOME:-$HOME/.cache}/meerkat/cluster
PATH=$kubernetes/bin:$PATH:/usr/sbin

base_image=localhost/node-base:local
export IMAGE_BUILD_FLAGS="--isolation chroot --layers --pull-never --build-arg BASE_IMAGE=$base_image"
[[ -z ${NODE_EXTRA_CA_CERTS:-} ]] ||
  IMAGE_BUILD_FLAGS+=" --volume $NODE_EXTRA_CA_CERTS:/run/ca.crt:ro --build-arg NODE_EXTRA_CA_CERTS=/run/ca.crt"
