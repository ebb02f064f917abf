# shellcheck shell=bash
# Sourced by the scripts that take files from Debian without installing them.

# private_apt FOLDER TYPE SUITE: sets `apt` to an apt-get that knows only that suite of this
# machine's Debian mirror, takes nothing to be installed, and keeps its state in FOLDER. TYPE is deb
# or deb-src. The system's own sources and packages are left alone.
private_apt() {
  local state=$1 mirror
  # shellcheck disable=SC2016 # The field is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || { echo "This needs Debian's package lists: run apt-get update." >&2 && return 1; }
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" >"$state/sources.list"
  apt=(apt-get -qq -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$state/lists" -o Dir::State::status="$state/status"
    -o Dir::State::extended_states="$state/extended_states" -o Dir::Cache="$state"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none)
  "${apt[@]}" update >&2
}
