# bash completion for ptx-tidy
# shellcheck shell=bash

_ptx_tidy_commands=(
    # @BASH_COMMANDS@
)

_ptx_tidy_options=(
    # @BASH_OPTIONS@
)

# Prints what kind of value the option takes, if it takes one.
_ptx_tidy_value_kind() {
    case $1 in
    # @BASH_VALUES@
    *) ;;
    esac
}

# _ptx_tidy_names PROGRAM KIND [WORD]...
_ptx_tidy_names() {
    case $2 in
    targets) "$1" targets | awk 'NR > 1 && /^[a-z]/ { print $1 }' ;;
    rules) "$1" rules | awk 'NF { print $1 }' ;;
    words) echo "${@:3}" ;;
    esac
}

# _ptx_tidy_value PROGRAM WRITTEN KIND [WORD]...
_ptx_tidy_value() {
    local written=$2 last=${2##*,}
    case $3 in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
    *)
        mapfile -t COMPREPLY < <(compgen -P "${written%"$last"}" \
            -W "$(_ptx_tidy_names "$1" "${@:3}" 2>/dev/null)" -- "$last")
        ;;
    esac
}

_ptx_tidy() {
    local program=$1 written=${2#=} previous=${COMP_WORDS[COMP_CWORD - 1]} kind
    # bash makes three words of --option=value.
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    read -ra kind < <(_ptx_tidy_value_kind "$previous")
    COMPREPLY=()
    if [ ${#kind[@]} -gt 0 ]; then
        _ptx_tidy_value "$program" "$written" "${kind[@]}"
    elif [[ $written == -* ]]; then
        _ptx_tidy_value "$program" "$written" words "${_ptx_tidy_options[@]}"
        [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
    elif [ "$previous" = explain ]; then
        _ptx_tidy_value "$program" "$written" rules
    else
        [ "$COMP_CWORD" -gt 1 ] ||
            _ptx_tidy_value "$program" "$written" words "${_ptx_tidy_commands[@]}"
        compopt -o filenames 2>/dev/null
        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$written")
    fi
    return 0
}

complete -F _ptx_tidy ptx-tidy
