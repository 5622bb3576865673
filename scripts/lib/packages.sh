# shellcheck shell=bash
# Installs what the scripts need. Source this file; packages go by their Debian names.

# need_packages PACKAGE...
#
# On Debian and Ubuntu, names the packages that are missing and installs them. Elsewhere, lists the
# packages and carries on, as they may be present under other names. Writes only to standard error.
need_packages() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return 0
    fi

    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) \
            != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if (($(id -u) == 0)); then
        echo "Installing missing packages: ${missing[*]}" >&2
    elif command -v sudo >/dev/null; then
        echo "Installing missing packages with sudo: ${missing[*]}" >&2
        apt=(sudo "${apt[@]}")
    else
        echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    # One unreachable source fails the update, but need not stop the installation.
    "${apt[@]}" update >&2 || true
    if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2; then
        echo "Could not install: ${missing[*]}. Install them, then run this again." >&2
        return 1
    fi
}

# need_toolchain: a compiler, Ninja and a CMake that is new enough.
need_toolchain() {
    need_packages g++ cmake ninja-build pkg-config || return
    local version
    version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
    if ! [[ $version =~ ^([0-9]+)\.([0-9]+) ]] ||
        ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] < 325)); then
        echo "Weft needs CMake 3.25 or later on the PATH, but found ${version:-none}." >&2
        return 1
    fi
}

# need_demo_packages: the toolchain, and the libraries of the optional modules and the demo.
need_demo_packages() {
    need_toolchain &&
        need_packages libtbb-dev nlohmann-json3-dev libxxhash-dev libzstd-dev libcpp-httplib-dev \
            libsdl2-dev libcli11-dev libstb-dev libhwy-dev
}

# need_test_packages: all that the tests and the examples need.
need_test_packages() {
    need_demo_packages &&
        need_packages libgtest-dev libgmock-dev librapidcheck-dev liblua5.4-dev libenet-dev \
            libopenmpi-dev openmpi-bin python3 gdb locales
}

# need_lint_packages: the linters, and all that the code they read includes.
need_lint_packages() {
    need_test_packages &&
        need_packages clang-19 clang-format-19 clang-tidy-19 shellcheck mypy libbenchmark-dev git
}

# need_host_packages: the headers and compilers that tests/host/run puts Weft among.
need_host_packages() {
    need_demo_packages &&
        need_packages libgtest-dev libgmock-dev python3 g++-mingw-w64-x86-64-posix qtbase5-dev \
            libx11-dev libssl-dev clang-19 libc++-19-dev-wasm32 wasi-libc
}

# need_conda_packages DIRECTORY PACKAGE[=VERSION]...: installs each from conda-forge in
# DIRECTORY/PACKAGE.
need_conda_packages() {
    local wanted package
    for wanted in "${@:2}"; do
        package=${wanted%%=*}
        [[ -e $1/$package/.installed ]] && continue
        rm -rf "${1:?}/$package"
        micromamba create --quiet --yes --prefix "$1/$package" --override-channels \
            --channel conda-forge "$wanted" >&2 || return
        touch "$1/$package/.installed"
    done
}

# unpack_sources DIRECTORY PACKAGE...: Debian's source of each, in DIRECTORY/PACKAGE.
unpack_sources() (
    mkdir -p "$1/apt/partial"
    cd "$1/apt" || exit
    # Debian's own archive, at the address that this system uses for it.
    local keys=/usr/share/keyrings/debian-archive-keyring.gpg
    apt-get indextargets --format "deb-src [signed-by=$keys] \$(REPO_URI) \$(RELEASE) main" \
        'Origin: Debian' 'Codename: bookworm' | sort -u >../sources.list
    local package apt=(apt-get -qq -o "Dir::Etc::SourceList=$1/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$PWD" -o "Dir::Cache=$PWD")
    "${apt[@]}" update
    "${apt[@]}" source --download-only "${@:2}"
    for package in "${@:2}"; do
        mkdir -p "../$package"
        tar --extract --file "$package"_*.orig.tar.?z --strip-components=1 -C "../$package"
    done
    rm -r ../apt
)
