// The comments of a template. One with // runs on into the next literal if its own has no \n.
#include "inline/inspection.h"

typedef struct {
    Span comment; // as it was meant, in the template
    Slice lost;   // the code that it takes in
} Swallowing;

// The first comment or string from `at` on, less the line end after //. Empty if there is none.
static Slice find_comment(const char *at)
{
    while (*(at += strcspn(at, "/\"")) == '/' && at[1] != '/' && at[1] != '*')
        at++;
    if (!*at || (at[0] == '/' && at[1] == '/'))
        return (Slice){at, strcspn(at, "\n")};
    const char *closing = *at == '"' ? "\"" : "*/";
    const char *end = strstr(at + strlen(closing), closing);
    return (Slice){at, end ? (size_t)(end - at) + strlen(closing) : strlen(at)};
}

char *ptx_without_comments(Arena *arena, Slice text)
{
    char *code = slice_copy(arena, text);
    for (Slice comment = find_comment(code); comment.length;
         comment = find_comment(comment.bytes + comment.length))
        memset(code + (comment.bytes - code), ' ', comment.length);
    return code;
}

static Swallowing find_swallowing(Inspection *inspection, Snippet *snippet)
{
    const char *text = snippet->statement->text.bytes;

    const ByteOrigin *origins = snippet_origins(inspection, snippet)->items;
    for (const char *at = text; *at;) {
        Slice comment = find_comment(at);
        at = comment.bytes + comment.length;
        if (!slice_starts_with(comment, "//"))
            continue;
        uint32_t start = (uint32_t)(comment.bytes - text), end = start;
        while (text + end < at && origins[end].token == origins[start].token)
            end++;
        const char *next = text + end + strspn(text + end, " \t");
        // A whole literal that is commented out is meant to be.
        bool is_meant = end - start <= strspn(text + start, "/ \t") || strncmp(next, "//", 2) == 0;
        if (!is_meant && next < at && strcspn(next, ";{}") < (size_t)(at - next))
            return (Swallowing){{start, end}, {next, (size_t)(at - next)}};
    }
    return (Swallowing){0};
}

static bool has_paired_braces(Slice code)
{
    int depth = 0;
    for (size_t i = 0; i < code.length; i++)
        depth += (code.bytes[i] == '{') - (code.bytes[i] == '}');
    return !depth;
}

void comments_check(Inspection *inspection, Snippet *snippet)
{
    if (!strstr(snippet->statement->text.bytes, "//"))
        return;
    Swallowing found = find_swallowing(inspection, snippet);
    if (!found.lost.length)
        return;
    bool loses_brace =
        !has_paired_braces(found.lost) && !has_paired_braces(slice_of(snippet->code));
    Location location = place_in_template(inspection, snippet, found.comment);
    Diagnostic *diagnostic =
        REPORT_AT(inspection, RULE_ASM_COMMENT, location,
                  "this comment has no \\n, so it takes in the %s of the next literal",
                  loses_brace ? "code and a brace" : "code");
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "end it with \\n");
    fix_keep_if(diagnostic, edit_template(inspection, snippet, fix, span_at(found.comment.end),
                                          slice_of("\n")));
    if (!loses_brace) {
        diagnostic->severity = SEVERITY_WARNING;
        return;
    }
    // What is left of the statement would only give errors that follow from this one.
    snippet->text.length = snippet->written.count = snippet->uses.count = 0;
    snippet->code = "";
    snippet->has_fault = snippet->hides_names = true;
}
