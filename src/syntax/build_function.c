// Builds the heads of functions: parameters, and the directives between them and the body.
#include <assert.h>

#include "syntax/build.h"

Variable *build_pointer(Parser *parser, Variable *parameter, Span span)
{
    if (!span_is_empty(parameter->pointer) || !span_is_empty(parameter->pointer_alignment.span))
        diag_report(&parser->faults, RULE_SYNTAX, span, ".ptr must directly follow the type");
    parameter->pointer = span;
    return parameter;
}

Variable *build_pointer_space(Parser *parser, Variable *parameter, Slice word, Span span)
{
    Space space = space_find(without_dot(word));
    if (space == SPACE_PARAM || space == SPACE_TEX) {
        diag_report(&parser->faults, RULE_SYNTAX, span,
                    "a .ptr parameter points to .const, .global, .local or .shared, not %.*s",
                    SLICE_ARGS(word));
    } else if (span_is_empty(parameter->pointer)) {
        Diagnostic *diagnostic = diag_report(
            &parser->faults, RULE_SYNTAX, span,
            "%.*s needs .ptr before it, to say that the parameter points there", SLICE_ARGS(word));
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "add .ptr"), span_at(span.start), ".ptr ");
    } else if (parameter->pointer_space != SPACE_NONE) {
        diag_report(&parser->faults, RULE_SYNTAX, span,
                    "a .ptr parameter points to one state space, and this one has .%s already",
                    space_name(parameter->pointer_space));
    } else if (!span_is_empty(parameter->pointer_alignment.span)) {
        diag_report(&parser->faults, RULE_SYNTAX, span,
                    "%.*s must come before .align, as in .ptr %.*s .align 16", SLICE_ARGS(word),
                    SLICE_ARGS(word));
    }
    parameter->pointer_space = space;
    return parameter;
}

// A pointer may also point to a texture, sampler or surface.
Variable *build_pointer_type(Parser *parser, Variable *parameter, Slice type, Span span)
{
    bool is_opaque = scalar_kind(scalar_find(without_dot(type))) == KIND_OPAQUE;
    if (span_is_empty(parameter->pointer) || !is_opaque)
        diag_report(&parser->faults, RULE_SYNTAX, span,
                    "a parameter has one type, but %.*s follows .%s", SLICE_ARGS(type),
                    scalar_name(parameter->type));
    return parameter;
}

Variable *build_pointer_alignment(Parser *parser, Variable *parameter, Number alignment)
{
    if (!span_is_empty(parameter->pointer_alignment.span))
        diag_report(&parser->faults, RULE_SYNTAX, alignment.span,
                    "this pointer has an alignment already");
    parameter->pointer_alignment = alignment;
    return parameter;
}

Variable *build_parameter(Parser *parser, Variable *parameter, Identifier name, Numbers dimensions,
                          Span span)
{
    if (dimensions.count > 1)
        diag_report(&parser->faults, RULE_SYNTAX, dimensions.items[1].span,
                    "an array parameter has one dimension, but %s has %u", name.name->text,
                    dimensions.count);
    parameter->span = span;
    parameter->name = name;
    parameter->dimensions = dimensions;
    return parameter;
}

const char *tuning_name(TuningKind kind)
{
    assert(kind < TUNING_COUNT);
    static const char NAMES[TUNING_COUNT][24] = {
        [TUNING_MAXNREG] = ".maxnreg",
        [TUNING_MAXNTID] = ".maxntid",
        [TUNING_REQNTID] = ".reqntid",
        [TUNING_MINNCTAPERSM] = ".minnctapersm",
        [TUNING_MAXNCTAPERSM] = ".maxnctapersm",
        [TUNING_REQNCTAPERCLUSTER] = ".reqnctapercluster",
        [TUNING_EXPLICITCLUSTER] = ".explicitcluster",
        [TUNING_MAXCLUSTERRANK] = ".maxclusterrank",
        [TUNING_BLOCKSARECLUSTERS] = ".blocksareclusters",
        [TUNING_NORETURN] = ".noreturn",
        [TUNING_ABI_PRESERVE] = ".abi_preserve",
        [TUNING_ABI_PRESERVE_CONTROL] = ".abi_preserve_control",
        [TUNING_MINPERCTAMEMORY] = ".minperctamemory",
        [TUNING_LANGUAGE] = ".language",
        [TUNING_PRAGMA] = ".pragma",
    };
    return NAMES[kind];
}

Tuning *build_tuning(Parser *parser, Slice keyword, Numbers values, Span span)
{
    TuningKind kind = 0;
    while (!slice_is(keyword, tuning_name(kind)))
        kind++;
    Tuning *tuning = ARENA_NEW(parser->tree, Tuning);
    *tuning = (Tuning){.kind = kind, .span = span, .values = values};
    bool is_shape =
        kind == TUNING_MAXNTID || kind == TUNING_REQNTID || kind == TUNING_REQNCTAPERCLUSTER;
    uint32_t most = is_shape ? 3 : 1;
    if (values.count > most)
        diag_report(&parser->faults, RULE_SYNTAX, span_join(values.items[most].span, span),
                    "%s takes %s, but has %u", tuning_name(tuning->kind),
                    is_shape ? "at most three numbers" : "one number", values.count);
    return tuning;
}

Tuning *build_language_name(Parser *parser, Tuning *languages, Identifier name)
{
    languages->strings = build_names(parser, languages->strings, name);
    languages->span.end = name.span.end;
    return languages;
}

Tuning *build_language_code(Parser *parser, Tuning *languages, Number code)
{
    languages->values = build_numbers(parser, languages->values, code);
    languages->span.end = code.span.end;
    return languages;
}

Tuning *build_pragma(Parser *parser, Identifiers strings, Span span)
{
    Tuning *tuning = build_tuning(parser, slice_of(".pragma"), (Numbers){0}, span);
    tuning->strings = strings;
    return tuning;
}

TuningList build_tuning_list(TuningList list, Tuning *tuning)
{
    if (list.last)
        list.last->next = tuning;
    return (TuningList){list.first ? list.first : tuning, tuning};
}

static bool is_for_kernels(TuningKind kind)
{
    return kind != TUNING_NORETURN && kind != TUNING_ABI_PRESERVE &&
           kind != TUNING_ABI_PRESERVE_CONTROL;
}

// Reports the directives that are for the other kind of function, and returns the rest.
static Tuning *fitting_tunings(Parser *parser, Tuning *first, bool is_kernel)
{
    for (Tuning **link = &first; *link;) {
        Tuning *tuning = *link;
        if (tuning->kind == TUNING_LANGUAGE || is_for_kernels(tuning->kind) == is_kernel) {
            if (tuning->kind == TUNING_LANGUAGE && tuning->next && !is_kernel)
                diag_report(&parser->faults, RULE_SYNTAX, tuning->span,
                            ".language must come last, directly before the body");
            if (tuning->kind == TUNING_NORETURN && tuning != first)
                diag_report(&parser->faults, RULE_SYNTAX, tuning->span,
                            ".noreturn must directly follow the parameters");
            link = &tuning->next;
            continue;
        }
        Diagnostic *diagnostic = diag_report(
            &parser->faults, RULE_SYNTAX, tuning->span, "%s applies only to %s",
            tuning_name(tuning->kind), is_kernel ? "a .func" : "a kernel, declared with .entry");
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "remove it"), tuning->span, "");
        *link = tuning->next;
    }
    return first;
}

Prototype *build_signature(Parser *parser, const VariableList *parameters)
{
    Prototype *prototype = ARENA_NEW(parser->tree, Prototype);
    prototype->has_parameter_list = parameters != NULL;
    prototype->parameters = parameters ? parameters->first : NULL;
    return prototype;
}

Prototype *build_results(Parser *parser, Prototype *prototype, VariableList results,
                         TuningList tunings)
{
    prototype->results = results.first;
    prototype->tunings = fitting_tunings(parser, tunings.first, false);
    return prototype;
}

Function *build_function(Parser *parser, Linkage linkage, Span linkage_span, Span unified,
                         Identifier name, const Prototype *prototype, Span span)
{
    if (linkage == LINKAGE_COMMON) {
        diag_help(diag_report(&parser->faults, RULE_SYNTAX, linkage_span,
                              ".common applies only to variables in .global"),
                  "a function that several modules define is .weak");
        linkage = LINKAGE_WEAK;
    }
    Function *function = ARENA_NEW(parser->tree, Function);
    *function = (Function){.span = span,
                           .linkage = linkage,
                           .linkage_span = linkage_span,
                           .name = name,
                           .unified = unified,
                           .prototype = *prototype};
    return function;
}

Function *build_kernel(Parser *parser, Linkage linkage, Span linkage_span, Identifier name,
                       Prototype *prototype, TuningList tunings, Span span)
{
    prototype->tunings = fitting_tunings(parser, tunings.first, true);
    Function *kernel =
        build_function(parser, linkage, linkage_span, (Span){0}, name, prototype, span);
    kernel->is_kernel = true;
    return kernel;
}

Node *build_prototype(Parser *parser, Function *function, Span span)
{
    const Tuning *tuning = function->prototype.tunings;
    if (function->is_kernel && !function->has_body && tuning)
        diag_report(&parser->faults, RULE_SYNTAX, tuning->span,
                    "%s belongs on the kernel's definition, but this is only a declaration",
                    tuning_name(tuning->kind));
    Node *node = build_node(parser, NODE_FUNCTION, span);
    node->function = function;
    return node;
}

Node *build_definition(Parser *parser, Function *function, Span brace)
{
    function->has_body = true;
    function->body_span = brace;
    return build_prototype(parser, function, span_join(function->span, brace));
}

// Only outside functions may a prototype go without its semicolon.
Node *build_bare_prototype(Parser *parser, Function *function)
{
    if (parser->place == TOKEN_IN_BODY) {
        Span end = span_at(function->span.end);
        Diagnostic *diagnostic = diag_report(&parser->faults, RULE_SYNTAX, end,
                                             "missing ';' at the end of this declaration");
        fix_replace(diag_fix(diagnostic, FIX_SAFE, "add ';'"), end, ";");
    }
    return build_prototype(parser, function, function->span);
}

Node *build_despite_semicolon(Parser *parser, Function *function, Span semicolon, Span brace)
{
    if (parser->place == TOKEN_IN_BODY)
        return build_prototype(parser, function, span_join(function->span, semicolon));
    Diagnostic *diagnostic =
        diag_report(&parser->faults, RULE_SYNTAX, semicolon, "this ';' cuts %s off from its body",
                    function->name.name->text);
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "remove ';'"), semicolon, "");
    return build_definition(parser, function, brace);
}

Node *build_call_prototype(Parser *parser, Identifier name, Prototype *prototype, Span span)
{
    Node *node = build_named(parser, NODE_CALL_PROTOTYPE, name, span);
    node->prototype = prototype;
    return node;
}
