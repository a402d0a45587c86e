# awk -v version=V -f usage.awk docs/usage.md TEMPLATE
# Fills in the manual page or a completion script from the tables of commands, options and exit
# statuses in docs/usage.md, so that each is described once.

function replace_all(text, old, new,    result, at) {
    result = ""
    while ((at = index(text, old))) {
        result = result substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return result text
}

function without_links(text,    link) {
    while (match(text, /\[[^][`]*\]\([^)]*\)/)) {
        link = substr(text, RSTART + 1, RLENGTH)
        text = substr(text, 1, RSTART - 1) substr(link, 1, index(link, "](") - 1) \
            substr(text, RSTART + RLENGTH)
    }
    return text
}

# Puts the pieces of `text` that are in backquotes into `code`, and returns their count.
function find_code(text, code,    pieces, count, i) {
    count = split(text, pieces, "`")
    for (i = 2; i <= count; i += 2)
        code[i / 2] = pieces[i]
    return int(count / 2)
}

function roff(text,    pieces, count, i, result) {
    text = replace_all(text, "\\", "\\e")
    count = split(text, pieces, "`")
    for (i = 1; i <= count; i++)
        result = result (i % 2 ? pieces[i] : "\\fB" replace_all(pieces[i], "-", "\\-") "\\fR")
    return result
}

# The first clause of a description, inside zsh's quotes and brackets.
function zsh_summary(text) {
    sub(/(\.|;|:) .*/, "", text)
    gsub(/`/, "", text)
    gsub(/[][]/, "\\\\&", text)
    return replace_all(tolower(substr(text, 1, 1)) substr(text, 2), "'", "'\\''")
}

# What completes a value: the name of a kind, or the words that the first sentence lists.
function values(name, meaning,    code, count, i, words) {
    sub(/[^A-Z].*/, "", name)
    if (name in KINDS)
        return KINDS[name]
    sub(/\. .*/, "", meaning)
    count = find_code(meaning, code)
    for (i = 1; i <= count; i++)
        if (code[i] ~ /^[a-z][a-z+]*$/ && !index(words " ", " " code[i] " "))
            words = words " " code[i]
    return words ? "words" words : "anything"
}

function add(part, line) {
    parts[part] = parts[part] line "\n"
}

function add_option(usage, meaning,    name, sign, kind, action) {
    match(usage, /^-[-A-Za-z0-9]+/)
    name = substr(usage, 1, RLENGTH)
    sign = substr(usage, RLENGTH + 1, 1)
    add("BASH_OPTIONS", "    " name (sign == "=" ? "=" : ""))
    if (sign) {
        kind = values(substr(usage, RLENGTH + 2), meaning)
        add("BASH_VALUES", "    " name ") echo " kind " ;;")
        action = kind ~ /^words / ? "(" substr(kind, 7) ")" : "_ptx-tidy_" kind
        action = ":value:" action
        name = name (length(name) == 2 ? "+" : "=")
    }
    add("ZSH_OPTIONS", "    '*" name "[" zsh_summary(meaning) "]" action "'")
}

function add_command(usage, meaning,    words) {
    split(usage, words, " ")
    if (words[2] !~ /^[a-z]+$/ || seen[words[2]]++)
        return
    add("BASH_COMMANDS", "    " words[2])
    add("ZSH_COMMANDS", "    '" words[2] ":" zsh_summary(meaning) "'")
}

function add_row(term, meaning,    code, count, i) {
    add("MAN_" section, ".TP\n" roff(term) "\n\\&" roff(meaning) ".")
    count = find_code(term, code)
    for (i = 1; i <= count; i++) {
        if (section == "OPTIONS")
            add_option(code[i], meaning)
        else if (section == "COMMANDS")
            add_command(code[i], meaning)
    }
}

BEGIN {
    KINDS["T"] = "targets"
    KINDS["R"] = "rules"
    KINDS["DIR"] = "folders"
    KINDS["FILE"] = KINDS["PATH"] = "files"
    KINDS["N"] = KINDS["NAME"] = KINDS["TEXT"] = KINDS["X"] = "anything"
}

NR == FNR {
    if (/^## /)
        section = toupper($2)
    is_row = in_table && /^\| /
    in_table = is_row || /^\|-/
    if (is_row && split(without_links(substr($0, 3, length($0) - 4)), cells, / \| /) == 2)
        add_row(replace_all(cells[1], "\\|", "|"), replace_all(cells[2], "\\|", "|"))
    next
}

match($0, /@(MAN|BASH|ZSH)_[A-Z]+@/) {
    part = substr($0, RSTART + 1, RLENGTH - 2)
    if (!(part in parts)) {
        print "docs/usage.md has no table for " part >"/dev/stderr"
        exit 1
    }
    printf "%s", parts[part]
    next
}

{ print replace_all($0, "@VERSION@", version) }
