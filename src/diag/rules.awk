# Compiles the pages of docs/rules into the rule ids (-v part=ids) or the rule table (part=table).
# A page starts with "# name", a one-line summary and "Severity: error. Group: validity."

function quoted(text,    result, i, c) {
    result = ""
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c == "\\" || c == "\"" || c == "?" ? "\\" : "") c
    }
    return "\"" result
}

function fail(message) {
    print FILENAME ":" FNR ": " message >"/dev/stderr"
    failed = 1
    exit 1
}

FNR == 1 {
    if (FILENAME != "docs/rules/" $2 ".md")
        fail("the page must start with \"# \" and its name")
    if (NR > 1 && part == "table")
        print "},"
    name = $2
    id = "RULE_" toupper(name)
    gsub(/-/, "_", id)
    if (part == "ids")
        print id ","
}

FNR == 3 { summary = $0 }

FNR == 5 {
    if ($0 !~ /^Severity: (error|warning|note)\. Group: [a-z0-9]+\.$/)
        fail("expected a line such as \"Severity: error. Group: validity.\"")
    gsub(/\./, "")
    if (part == "table")
        printf "[%s] = {\"%s\", SEVERITY_%s, GROUP_%s, %s\",\n", id, name, toupper($2),
            toupper($4), quoted(summary)
}

FNR > 6 && part == "table" { print quoted($0) "\\n\"" }

END {
    if (!failed && part == "table")
        print "},"
}
