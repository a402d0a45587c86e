#compdef ptx-tidy

local program=$words[1]

local -a subcommands=(
    # @ZSH_COMMANDS@
)

local -a flags=(
    # @ZSH_OPTIONS@
)

_ptx-tidy_targets() {
    _sequence compadd - $($program targets 2>/dev/null | awk 'NR > 1 && /^[a-z]/ { print $1 }')
}

_ptx-tidy_rule() {
    compadd "$@" - $($program rules 2>/dev/null | awk 'NF { print $1 }')
}

_ptx-tidy_rules() { _sequence _ptx-tidy_rule }

_ptx-tidy_files() { _files }
_ptx-tidy_folders() { _files -/ }
_ptx-tidy_anything() { _message value }

_ptx-tidy_operand() {
    if [[ $line[1] == explain ]]; then
        _ptx-tidy_rule
    else
        (($#line > 1)) || _describe command subcommands
        _files
    fi
}

_arguments -S $flags '*:operand:_ptx-tidy_operand'
