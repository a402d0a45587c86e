# Runs the command's tests on a self-contained program, under an emulator if it needs one.
# shellcheck shell=bash disable=SC2154 # .ci/cross sets root and work

# The scripts of src/tests that need nothing of a build but the command.
SCRIPTS=(at_source binaries command configuration coverage expectations explain fixing
    formats hosts inline inline_fixes instances launch link machine port project rule_pages saving
    skipping sources)

NOT_ON_WINDOWS=(
    # Limits, signals, modes, links and devices of POSIX.
    a_failed_write_leaves_the_original_whole writing_a_baseline_loses_nothing
    a_kill_at_any_step_leaves_the_original_whole extended_attributes_and_access_lists_are_kept
    mode_and_links_are_kept the_rest_goes_on_after_a_bad_entry
    # Names that no file can have there.
    a_patch_takes_any_file_name control_codes_never_reach_the_terminal
    markdown_keeps_the_marks_of_code_and_paths_inert
    # Wine's console adds codes of its own.
    colour_is_for_terminals a_long_run_shows_progress_on_a_terminal
)

# write_launcher FOLDER COMMAND...: the tests take FOLDER/ptx-tidy for the program.
write_launcher() {
    mkdir -p "$1"
    printf '#!/bin/sh\nexec %s "$@"\n' "${*:2}" >"$1/ptx-tidy"
    chmod +x "$1/ptx-tidy"
}

# run_scripts PLATFORM NAME...
run_scripts() {
    local name log=$work/$1/tests.log status=0
    for name in "${@:2}"; do
        BUILD_DIR=$work/$1/launcher timeout 1200 "$root/src/tests/${name}_test.sh" </dev/null || status=1
    done >"$log" 2>&1
    grep -av '^ok \|^1\.\.' "$log" || true
    awk -v platform="$1" '/^ok .*# SKIP/ { skipped++; next } /^ok / { passed++ } /^not ok / { failed++ }
        END { printf "%s: %d passed, %d failed, %d skipped\n", platform, passed, failed, skipped }' "$log"
    return $status
}

test_under_wine() (
    install_from_debian wine wine64
    export WINEPREFIX=$work/wine WINEDEBUG=-all EXCEPT=${NOT_ON_WINDOWS[*]}
    # Wine takes the encoding of file names and arguments from the locale, and the tests have none.
    write_launcher "$work/$1/launcher" env LC_ALL=C.UTF-8 wine "${2@Q}"
    mkdir -p "$WINEPREFIX"
    # Its services would otherwise start again for each command.
    LC_ALL=C.UTF-8 wineserver --persistent=60
    trap 'wineserver --kill' EXIT
    LC_ALL=C.UTF-8 quietly wineboot --init
    run_scripts "$1" "${SCRIPTS[@]}" windows
)

# test_program PLATFORM PROGRAM
test_program() {
    case $1 in
    linux-x86_64)
        write_launcher "$work/$1/launcher" "${2@Q}"
        run_scripts "$1" "${SCRIPTS[@]}" wrap
        ;;
    linux-aarch64)
        install_from_debian qemu-user
        write_launcher "$work/$1/launcher" qemu-aarch64 "${2@Q}"
        run_scripts "$1" "${SCRIPTS[@]}" wrap
        ;;
    windows-*) test_under_wine "$@" ;;
    *) echo "$1: built, and not tested, since nothing here can run it" ;;
    esac
}
