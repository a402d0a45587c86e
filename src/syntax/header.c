// The order of a module's header: .version, then .target, then perhaps .address_size, each once.
#include "syntax/parser.h"

static const char EXAMPLE[] = "a module starts like this: .version 8.0  .target sm_80  "
                              ".address_size 64, each on a line of its own";

// `span` with its line end, if nothing else is on the line.
static Span whole_line(const Source *source, Span span)
{
    Slice indentation = source_indentation(source, span.start);
    uint32_t start = (uint32_t)(indentation.bytes - source->bytes);
    uint32_t end = span.end + (uint32_t)strspn(source->bytes + span.end, " \t\r");
    bool is_alone = start + indentation.length == span.start && source->bytes[end] == '\n';
    return is_alone ? (Span){start, end + 1} : span;
}

static void report_absence(Parser *parser, const Node *item, const char *directive)
{
    HeaderOrder *header = &parser->header;
    if (header->is_damaged || header->absence)
        return;
    Span span = item ? scanner_token(&parser->scanner, item->span.start).span : header->version;
    if (!item && span_is_empty(span)) {
        header->absence = diag_report(parser->diagnostics, RULE_HEADER_ORDER,
                                      span_at(parser->request->span.start),
                                      "there is no PTX here: a module needs .version and .target");
        diag_help(header->absence, "nvcc -ptx kernel.cu writes the PTX of a CUDA file");
        return;
    }
    header->absence =
        diag_report(parser->diagnostics, RULE_HEADER_ORDER, span, "the module needs %s %s this",
                    directive, item ? "before" : "after");
    diag_help(header->absence, "%s", EXAMPLE);
}

// The part that was reported as missing has turned up.
static void offer_move(Parser *parser, const Node *item)
{
    Diagnostic *absence = parser->header.absence;
    if (!absence || absence->fixes.count)
        return;
    Source *source = parser->scanner.source;
    absence->notes.count = 0;
    diag_note_at(absence, item->span, "it comes too late here");
    Fix *fix = diag_fix(absence, FIX_SAFE, "move it up");
    fix_replace(fix, span_at(absence->location.span.start),
                string_format(parser->arena, "%.*s%s", SLICE_ARGS(source_slice(source, item->span)),
                              source_line_end(source)));
    fix_replace(fix, whole_line(source, item->span), "");
}

// The parts of a repeated header share one report, and its fix removes them all.
static void report_repeat(Parser *parser, const Node *item, Span first)
{
    Source *source = parser->scanner.source;
    Diagnostic **report = &parser->header.repeat;
    bool is_same = slice_equals(source_slice(source, first), source_slice(source, item->span));
    if (!*report) {
        *report = diag_report(parser->diagnostics, RULE_HEADER_ORDER, item->span,
                              "a module has one header, but %.*s starts another",
                              SLICE_ARGS(source_slice(source, item->span)));
        diag_note_at(*report, first, "the first is here");
        diag_fix(*report, FIX_SAFE, "remove the repeated header");
    }
    Fix *fix = (*report)->fixes.items[0];
    fix->safety = is_same ? fix->safety : FIX_UNSAFE;
    fix_replace(fix, whole_line(source, item->span), "");
}

static bool accept_version(Parser *parser, const Node *item)
{
    HeaderOrder *header = &parser->header;
    if (!span_is_empty(header->version)) {
        report_repeat(parser, item, header->version);
        return false;
    }
    offer_move(parser, item);
    header->version = item->span;
    return true;
}

static bool accept_target(Parser *parser, const Node *item)
{
    HeaderOrder *header = &parser->header;
    bool is_first = span_is_empty(header->target);
    if (!is_first && (header->has_ended || header->repeat)) {
        report_repeat(parser, item, header->target);
        return false;
    }
    if (span_is_empty(header->version))
        report_absence(parser, item, ".version");
    else if (is_first)
        offer_move(parser, item);
    header->target = item->span;
    return true;
}

static bool accept_address_size(Parser *parser, const Node *item)
{
    HeaderOrder *header = &parser->header;
    if (!span_is_empty(header->address_size)) {
        report_repeat(parser, item, header->address_size);
        return false;
    }
    if (header->has_ended && !span_is_empty(header->target) && !header->is_damaged) {
        Source *source = parser->scanner.source;
        Diagnostic *diagnostic = diag_report(parser->diagnostics, RULE_HEADER_ORDER, item->span,
                                             ".address_size must directly follow .target");
        Fix *fix = diag_fix(diagnostic, FIX_SAFE, "move it up");
        fix_replace(fix, span_at(header->target.end),
                    string_format(parser->arena, "%s%.*s", source_line_end(source),
                                  SLICE_ARGS(source_slice(source, item->span))));
        fix_replace(fix, whole_line(source, item->span), "");
    }
    header->address_size = item->span;
    return true;
}

bool header_accepts(Parser *parser, const Node *item)
{
    HeaderOrder *header = &parser->header;
    NodeKind kind = item ? item->kind : NODE_BROKEN;
    if (kind == NODE_VERSION)
        return accept_version(parser, item);
    if (kind == NODE_TARGET)
        return accept_target(parser, item);
    if (kind == NODE_ADDRESS_SIZE && !accept_address_size(parser, item))
        return false;
    if (!header->has_ended && span_is_empty(header->version))
        report_absence(parser, item,
                       span_is_empty(header->target) ? ".version and .target" : ".version");
    else if (!header->has_ended && span_is_empty(header->target))
        report_absence(parser, item, ".target");
    header->has_ended = true;
    header->repeat = NULL;
    return true;
}
