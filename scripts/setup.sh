# What the scripts share. They source it from the root of the checkout.

say() { echo "cellrace: $*" >&2; }
fail() { say "$*"; exit 2; }
have() { command -v "$1" >/dev/null 2>&1; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"
  elif have sudo; then sudo "$@"
  else fail "this needs root, and there is no sudo: $*"
  fi
}

apt_install() {
  as_root apt-get update -qq >&2 || say "apt-get update failed; trying the lists that are there"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs packages with the system's package manager. The arguments name them for apt, dnf,
# pacman, apk and Homebrew.
system_install() {
  if have apt-get; then apt_install $1
  elif have dnf; then as_root dnf install -y -q $2
  elif have pacman; then as_root pacman -S --noconfirm --needed $3
  elif have apk; then as_root apk add -q $4
  elif have brew; then brew install $5
  else return 1
  fi
}

# Installs the web client's packages, and bundles the pages if their sources have changed.
# With the argument "dev", the tools for checking them too.
build_pages() {
  local web=clients/web omit=--omit=dev needed=esbuild
  if [ "${1:-}" = dev ]; then omit=--include=dev needed=eslint; fi
  if ! have node || ! have npm; then
    say "Node.js is not on PATH: installing it with the system's package manager"
    system_install "nodejs npm" "nodejs npm" "nodejs npm" "nodejs npm" node || true
  fi
  have npm && node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' ||
    fail "to build the pages, install Node.js 18 or later, with npm"
  if [ ! -d $web/node_modules/$needed ] || [ $web/package-lock.json -nt $web/node_modules/.package-lock.json ]; then
    npm --prefix $web ci --silent $omit >&2 || fail "npm could not install the web client's packages"
  fi
  node $web/build.js || fail "the pages could not be built"
}

# Installs the programs that are missing. Each argument is PROGRAM:DEBIAN_PACKAGE.
install_programs() {
  local missing=() pair
  for pair in "$@"; do have "${pair%:*}" || missing+=("${pair#*:}"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  have apt-get || fail "the tests need these, as Debian names them: ${missing[*]}"
  say "installing ${missing[*]}"
  apt_install "${missing[@]}" fonts-dejavu-core
}

find_python() {
  for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if have "$python" && "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
      echo "$python"
      return
    fi
  done
  fail "Python 3.11 or later is needed, and none is on PATH"
}

# Installs the project into .venv, unless that was done for these very requirements.
# With the argument "dev", the tools for testing too.
install_project() {
  local extra="${1:-}" wanted python
  wanted="$(pwd) $(cat pyproject.toml constraints.txt | cksum)"
  for stamp in ".venv/installed-$extra" .venv/installed-dev; do
    if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then return; fi
  done
  if [ ! -x .venv/bin/pip ]; then
    python="$(find_python)"
    if have apt-get && ! "$python" -c 'import ensurepip' 2>/dev/null; then apt_install "$python-venv"; fi
    "$python" -m venv .venv || fail "cannot make a venv: on Debian, install python3-venv"
  fi
  say "installing the project into .venv"
  .venv/bin/python -m pip install -q --disable-pip-version-check -c constraints.txt \
    -e ".${extra:+[$extra]}" >&2 || fail "pip could not install the project"
  echo "$wanted" >".venv/installed-$extra"
}
