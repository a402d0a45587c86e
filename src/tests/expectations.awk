# Compares the marks in a test file (the first argument) with ptx-tidy's short output (the second).

FILENAME == ARGV[1] {
    sub(/\r$/, "")
    parts = split($0, part, /(\/\/|#|;)! /)
    for (i = 2; i <= parts; i++) {
        sub(/[ \t]+$/, "", part[i])
        if (match(part[i], /^(error|warning|note) [a-z0-9-]+/)) {
            wanted[++marks] = FNR " " substr(part[i], 1, RLENGTH)
            words[marks] = substr(part[i], RLENGTH + 3)
        } else if (FNR > 1 || part[i] !~ /^flags:/) {
            complain("line " FNR ": not a mark: //! " part[i])
        }
    }
    next
}

{
    split($0, field, /: ?/)
    rule = $NF
    gsub(/[][]/, "", rule)
    found = field[2] " " field[4] " " rule
    for (i = 1; i <= marks; i++)
        if (wanted[i] == found && (words[i] == "" || index($0, words[i])))
            break
    if (i <= marks)
        wanted[i] = ""
    else
        complain("unexpected: " $0)
}

END {
    for (i = 1; i <= marks; i++)
        if (wanted[i] != "")
            complain("missing: line " wanted[i] (words[i] == "" ? "" : ": " words[i]))
    exit failed
}

function complain(message) {
    print message
    failed = 1
}
