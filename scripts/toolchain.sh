# shellcheck shell=bash
# Sourced by the other scripts: installs a C and C++ compiler and Rust where they are missing.

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "error: install these with your package manager, then run this again: $*" >&2
    return 1
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# macOS and Windows come with a graphics adapter.
install_adapter() {
  [ "$(uname)" != Linux ] || compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
    install_packages mesa-vulkan-drivers libvulkan1
}

# Makes a Python environment in a folder, and passes the other arguments to `pip install`.
install_python() {
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3 python3-venv
  [ -x "$1/bin/pip" ] || python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
command -v c++ >/dev/null || install_packages build-essential
if ! command -v cargo >/dev/null; then
  command -v curl >/dev/null || install_packages curl ca-certificates
  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
fi
