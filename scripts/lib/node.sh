# shellcheck shell=bash
# The tools for the inspector's page and for the npm package. Source this file after packages.sh,
# and call these from the repository's root.

node_tools=tests/inspector/node_modules/.bin
js_tools=bindings/js/node_modules/.bin
emscripten=$PWD/build/tools/emscripten

# need_npm_packages DIRECTORY: Node.js, and the packages of that directory's package-lock.json.
need_npm_packages() {
    command -v npm >/dev/null || need_packages nodejs npm || return
    local lock=$1/package-lock.json installed=$1/node_modules/.installed
    cmp --silent "$lock" "$installed" && return
    npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund >&2 && cp "$lock" "$installed"
}

need_node_tools() {
    need_npm_packages tests/inspector
}

# need_js_packages: all that bindings/js/build needs.
need_js_packages() {
    need_toolchain && need_packages nlohmann-json3-dev xz-utils || return
    need_npm_packages bindings/js || return
    if [[ ! -e $emscripten/.installed ]] && ! command -v micromamba >/dev/null; then
        echo "The npm package is built with conda-forge's Emscripten. Install micromamba." >&2
        return 1
    fi
    need_conda_packages "${emscripten%/*}" emscripten=4.0.9
}

# need_chromium: exports CHROMIUM, unless it names a browser already.
need_chromium() {
    [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null ||
        need_packages chromium fonts-dejavu-core || return
    CHROMIUM=${CHROMIUM:-$(command -v chromium)}
    export CHROMIUM
}

check_package_types() {
    "$js_tools/tsc" --project bindings/js/tsconfig.check.json
}

check_page_types() {
    "$node_tools/tsc" --project tests/inspector
}

# lint_page FILE...: the linter and the formatter.
lint_page() {
    "$node_tools/biome" check --error-on-warnings "$@"
}
