// The report for people. Plain text and Markdown have the same words, and differ in their marks.
#include "port/port.h"
#include "report/display.h"

enum { LINE_WIDTH = 100 };

typedef struct {
    Text *out;
    const Port *port;
    Style style;
    uint32_t limit;
    bool is_markdown;
} Document;

typedef enum { LEVEL_TITLE, LEVEL_SECTION, LEVEL_CAUSE } Level;

// Backticks mark code in our own sentences, and do so in pairs.
static void write_escaped(Text *out, const char *sentence)
{
    Text shown = {.arena = out->arena};
    display_string(&shown, sentence);
    bool is_code = false;
    for (const char *at = text_string(&shown); *at; at++) {
        if (*at == '`' && (is_code || strchr(at + 1, '`')))
            is_code = !is_code;
        else if (!is_code && strchr("\\`*_<>[]~&|", *at))
            text_append_char(out, '\\');
        text_append_char(out, *at);
    }
}

static void write_wrapped(Text *out, const char *lead, const char *sentence)
{
    Text shown = {.arena = out->arena};
    display_string(&shown, sentence);
    text_append_string(out, lead);
    size_t indentation = strlen(lead);
    size_t column = indentation;
    for (Slice rest = text_slice(&shown); rest.length;) {
        Slice word = slice_split(&rest, ' ');
        if (column > indentation && column + 1 + word.length > LINE_WIDTH) {
            text_format(out, "\n%*s", (int)indentation, "");
            column = indentation;
        } else if (column > indentation) {
            text_append_char(out, ' ');
            column++;
        }
        text_append(out, word);
        column += word.length;
    }
}

// `lead` indents or numbers it.
static void write_paragraph(const Document *document, const char *lead, const char *sentence)
{
    Text *out = document->out;
    bool is_item = lead[strspn(lead, " ")];
    if (document->is_markdown) {
        text_append_string(out, is_item ? lead + strspn(lead, " ") : "");
        write_escaped(out, sentence);
    } else {
        write_wrapped(out, lead, sentence);
    }
    text_append_string(out, document->is_markdown && !is_item ? "\n\n" : "\n");
}

static void write_heading(const Document *document, Level level, Paint paint, const char *heading)
{
    Text *out = document->out;
    if (level != LEVEL_TITLE && !slice_ends_with(text_slice(out), "\n\n"))
        text_append_char(out, '\n');
    if (document->is_markdown) {
        text_format(out, "%.*s ", (int)level + 1, "###");
        write_escaped(out, heading);
        text_append_char(out, '\n');
    } else {
        display_paint(out, document->style, paint);
        display_string(out, heading);
        display_paint(out, document->style, PAINT_NONE);
    }
    text_append_char(out, '\n');
}

// The fence is longer than any run of backticks within.
static void write_code(Text *out, const char *code)
{
    size_t longest = 0;
    for (const char *at = code; *at; at++)
        longest = MAX(longest, strspn(at, "`"));
    for (int side = 0; side < 2; side++) {
        if (side) {
            text_append_string(out, longest ? " " : "");
            display_string(out, code);
            text_append_string(out, longest ? " " : "");
        }
        for (size_t i = 0; i <= longest; i++)
            text_append_char(out, '`');
    }
}

static bool is_mixed(const Cause *cause)
{
    return cause->counts[cause->findings.items[0].remedy] < cause->findings.count;
}

// Where the cause's own words do not say enough, the message stands in the place of the code.
static void write_place(const Document *document, const Cause *cause, const PortFinding *finding)
{
    Text *out = document->out;
    const char *place = string_format(out->arena, "%s:%u:%u", finding->path, finding->position.line,
                                      finding->position.column);
    bool is_note = cause->severity == SEVERITY_NOTE;
    if (document->is_markdown) {
        text_append_string(out, "- ");
        write_code(out, place);
        text_append_string(out, ": ");
        if (is_note)
            write_escaped(out, finding->message);
        else if (finding->code[0])
            write_code(out, finding->code);
    } else {
        text_append_string(out, "     ");
        display_string(out, place);
        text_append_string(out, ": ");
        display_string(out, is_note ? finding->message : finding->code);
    }
    if (is_mixed(cause) && finding->remedy == REMEDY_DECISION)
        text_append_string(out, " (no fix)");
    text_append_char(out, '\n');
}

static const char *describe_remedies(Arena *arena, const uint32_t counts[REMEDY_COUNT])
{
    Strings parts = {0};
    if (counts[REMEDY_FIX])
        VECTOR_PUSH(arena, &parts, string_format(arena, "`--fix` handles %u", counts[REMEDY_FIX]));
    if (counts[REMEDY_UNSAFE_FIX])
        VECTOR_PUSH(
            arena, &parts,
            string_format(arena, "`--fix --unsafe-fixes` handles %u", counts[REMEDY_UNSAFE_FIX]));
    if (counts[REMEDY_DECISION])
        VECTOR_PUSH(arena, &parts,
                    string_format(arena, "%u need%s a decision", counts[REMEDY_DECISION],
                                  counts[REMEDY_DECISION] == 1 ? "s" : ""));
    return string_join(arena, &parts, "and");
}

static void write_labelled(const Document *document, const char *label, const char *text)
{
    if (text)
        write_paragraph(document, "   ",
                        string_format(document->out->arena, "%s: %s.", label, text));
}

static void write_cause(const Document *document, const Cause *cause, uint32_t number)
{
    Arena *arena = document->out->arena;
    const Rule *rule = rule_get(cause->rule);
    const PortFinding *first = cause->findings.items;
    uint32_t count = cause->findings.count;
    Text heading = {.arena = arena};
    text_format(&heading, "%u. ", number);
    if (cause->subject)
        text_format(&heading, "%s: ", cause->subject);
    text_format(&heading, "%s, %u place%s", rule->name, count, plural(count));
    if (document->port->targets.count > 1 && cause->targets.count)
        text_format(&heading, ", for %s", string_join(arena, &cause->targets, "and"));
    write_heading(document, LEVEL_CAUSE, PAINT_BOLD, text_string(&heading));

    if (cause->severity != SEVERITY_NOTE) {
        write_labelled(document, count > 1 ? "The first" : "Finding", first->message);
        if (cause->evidence)
            write_labelled(
                document, string_format(arena, "Evidence (%s)", grade_name(cause->evidence->grade)),
                cause->evidence->source);
        write_labelled(document, "Remedy", describe_remedies(arena, cause->counts));
    }
    write_labelled(document, "Advice", cause->advice);
    uint32_t shown = document->limit ? MIN(document->limit, count) : count;
    for (uint32_t i = 0; i < shown; i++)
        write_place(document, cause, &first[i]);
    if (shown < count)
        write_paragraph(
            document, document->is_markdown ? "- " : "     ",
            string_format(arena, "and %u more; `--max-errors=0` lists all", count - shown));
}

static void write_overview(const Document *document)
{
    const Port *port = document->port;
    Arena *arena = document->out->arena;
    Strings names = targets_names(arena, &port->targets);
    write_heading(document, LEVEL_TITLE, PAINT_BOLD,
                  string_format(arena, "Porting to %s", string_join(arena, &names, "and")));
    const Summary *summary = &port->summary;
    size_t blockers = port->places[SEVERITY_ERROR];
    size_t risks = port->places[SEVERITY_WARNING];
    Text text = {.arena = arena};
    if (port->affected_files) {
        uint32_t counts[REMEDY_COUNT];
        for (Remedy remedy = 0; remedy < REMEDY_COUNT; remedy++)
            counts[remedy] = (uint32_t)port->remedies[remedy];
        text_format(&text, "%zu blocker%s and %zu risk%s in %zu of %zu file%s: %s.", blockers,
                    plural(blockers), risks, plural(risks), port->affected_files, summary->files,
                    plural(summary->files), describe_remedies(arena, counts));
    } else {
        text_format(&text, "No blocker and no risk was found in %zu file%s.", summary->files,
                    plural(summary->files));
    }
    if (summary->asm_skipped)
        text_format(&text, " %zu of %zu asm statements could not be checked; `-v` says why.",
                    summary->asm_skipped, summary->asm_statements);
    if (summary->missing_includes)
        text_format(&text, " %zu included file%s not found; `-I` or `-p` leads to them.",
                    summary->missing_includes, summary->missing_includes == 1 ? " was" : "s were");
    if (summary->files_skipped)
        text_format(&text, " %zu file%s could not be checked; `-v` says why.",
                    summary->files_skipped, plural(summary->files_skipped));
    if (summary->baselined)
        text_format(&text, " The baseline hides %zu more.", summary->baselined);
    if (summary->is_incomplete)
        text_append_string(&text, " Some files could not be read, so the report is incomplete.");
    write_paragraph(document, "", text_string(&text));
}

static void write_document(const Document *document)
{
    static const char *const SECTIONS[] = {
        [SEVERITY_ERROR] = "Blockers: these stop the build",
        [SEVERITY_WARNING] = "Risks: these may build, and then go wrong",
        [SEVERITY_NOTE] = "Not known",
    };
    const Port *port = document->port;
    write_overview(document);
    for (uint32_t i = 0; i < port->causes.count; i++) {
        Severity severity = port->causes.items[i]->severity;
        if (!i || severity != port->causes.items[i - 1]->severity)
            write_heading(document, LEVEL_SECTION, display_severity_paint(severity),
                          SECTIONS[severity]);
        write_cause(document, port->causes.items[i], i + 1);
    }
    if (port->route.count)
        write_heading(document, LEVEL_SECTION, PAINT_GREEN, "Route");
    for (uint32_t i = 0; i < port->route.count; i++)
        write_paragraph(document, string_format(document->out->arena, "%2u. ", i + 1),
                        port->route.items[i]);
}

void port_write_text(Text *out, const Port *port, Style style, uint32_t limit)
{
    write_document(&(Document){out, port, style, limit, false});
}

void port_write_markdown(Text *out, const Port *port, Style style, uint32_t limit)
{
    write_document(&(Document){out, port, style, limit, true});
}
