// Checks .version, .target and .address_size against each other and against the command line, and
// fills in the Dialect by which the rest of the module is checked.
#include "check/header.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/spelling.h"
#include "check/checker.h"

enum {
    FIRST_RELOCATABLE_VERSION = 31,
    FIRST_SM_WITH_DOUBLES = 13,
    FIRST_SM_WITHOUT_32_BIT = 90,
    FIRST_RELEASE_WITHOUT_32_BIT = 129,
    HIGHEST_MINOR = 9,
};

static bool is_architecture_name(const char *name)
{
    return string_starts_with(name, "sm_") || string_starts_with(name, "compute_");
}

static const Target *newest_target(const Catalog *catalog)
{
    const Target *newest = catalog->targets.items[0];
    VECTOR_EACH (const Target *, target, &catalog->targets) {
        if ((*target)->architecture.number >= newest->architecture.number)
            newest = *target;
    }
    return newest;
}

void header_begin(Checker *checker)
{
    const CheckOptions *options = checker->options;
    const Target *target = options->gpu ? options->gpu : newest_target(options->catalog);
    checker->header.warp_width = target->warp_width;
    checker->dialect = (Dialect){.catalog = options->catalog,
                                 .release = options->release,
                                 .target = target,
                                 .gpu = target,
                                 .gpu_is_given = options->gpu != NULL,
                                 .is_template = options->is_template,
                                 .address_size = 64};
    checker->dialect.is_newer_than_tables =
        target->is_future || (options->release && options->release->is_future);
    checker->dialect.version = feature_newest_version(&checker->dialect);
}

static void warn_of_newer(Checker *checker, Span span, const char *directive, const char *newest)
{
    if (checker->dialect.is_newer_than_tables)
        return;
    checker->dialect.is_newer_than_tables = true;
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_NEWER_MODULE, span,
        "%s %.*s is newer than %s, the last that "
        "ptx-tidy knows",
        directive, SLICE_ARGS(source_slice(checker->diagnostics->source, span)), newest);
    diag_note(diagnostic, "in this module, whatever ptx-tidy does not know is only a warning");
}

// The oldest version from `version` on, or else the newest.
static PtxVersion next_version(const Dialect *dialect, uint64_t version)
{
    VECTOR_EACH (const PtxVersion, known, &dialect->catalog->versions) {
        if (*known >= version)
            return MIN(*known, feature_newest_version(dialect));
    }
    return feature_newest_version(dialect);
}

static void check_version(Checker *checker, const Node *node)
{
    Dialect *dialect = &checker->dialect;
    Span span = node->version.span;
    // ptxas finds 8.10 in its list as 9.0, but then orders it between 8.9 and 9.0.
    uint64_t major = (uint64_t)node->version.major * 10;
    uint64_t listed = major + node->version.minor;
    uint64_t ordered = major + MIN(node->version.minor, HIGHEST_MINOR);
    PtxVersion next = next_version(dialect, listed);
    const char *next_text = string_format(checker->tree, "%u.%u", VERSION_ARGS(next));
    bool is_newer = ordered > feature_newest_version(dialect);
    dialect->version = next == listed ? (PtxVersion)ordered : next;
    dialect->version_span = span;
    checker->matcher = NULL;
    if (checker->options->assumed_version)
        dialect->version = checker->options->assumed_version;
    else
        dialect->is_preview = listed == PREVIEW_VERSION;
    if (next == listed || checker->options->assumed_version)
        return;
    if (is_newer && (!dialect->release || dialect->release->is_future)) {
        warn_of_newer(checker, span, ".version", next_text);
        return;
    }
    Slice written = source_slice(checker->diagnostics->source, span);
    Diagnostic *diagnostic =
        is_newer ? diag_report(checker->diagnostics, RULE_MODULE_HEADER, span,
                               "CUDA %s takes no .version above %s, but the module has %.*s",
                               dialect->release->name, next_text, SLICE_ARGS(written))
                 : diag_report(checker->diagnostics, RULE_MODULE_HEADER, span,
                               "there is no PTX %.*s; the nearest .version is %s",
                               SLICE_ARGS(written), next_text);
    if (is_newer)
        diag_help(diagnostic, "use a newer toolkit or driver, or have the compiler emit older PTX");
    fix_replace(diag_fix(diagnostic, is_newer ? FIX_UNSAFE : FIX_SAFE, "write %s", next_text), span,
                next_text);
}

static void choose_texture_mode(Checker *checker, Identifier option, bool is_independent)
{
    Header *header = &checker->header;
    if (is_independent)
        feature_require(checker, option.span, option.name->text, 15, 0);
    bool is_chosen = is_present(header->texture_mode) || header->is_closed;
    if (!is_chosen) {
        header->texture_mode = option.span;
        checker->dialect.independent_textures = is_independent;
    } else if (is_independent != checker->dialect.independent_textures) {
        diag_report(checker->diagnostics, RULE_MODULE_HEADER, option.span,
                    "a module has one texture mode, and this one already has texmode_%s",
                    is_independent ? "unified" : "independent");
    }
}

// Returns whether the word is an option of .target.
static bool check_option(Checker *checker, Identifier option)
{
    const char *name = option.name->text;
    if (string_equals(name, "texmode_unified")) {
        choose_texture_mode(checker, option, false);
    } else if (string_equals(name, "texmode_independent")) {
        choose_texture_mode(checker, option, true);
    } else if (string_equals(name, "debug")) {
        if (feature_require(checker, option.span, "the debug option", 30, 0))
            checker->header.debug = option.span;
        checker->dialect.is_debug = true;
    } else if (!string_equals(name, "map_f64_to_f32")) {
        return false;
    } else if (checker->header.has_target &&
               checker->dialect.target->architecture.number >= FIRST_SM_WITH_DOUBLES) {
        diag_report(checker->diagnostics, RULE_MODULE_HEADER, option.span,
                    "map_f64_to_f32 is only for targets below sm_13, but the .target is %s",
                    checker->dialect.target->name);
    }
    return true;
}

// sm_130, or any architecture in a module whose .version is already newer than the tables.
static bool is_future_target(const Dialect *dialect, const char *name)
{
    if ((dialect->release && !dialect->release->is_future) || !is_architecture_name(name))
        return false;
    return dialect->is_newer_than_tables ||
           strtoul(strchr(name, '_') + 1, NULL, 10) >
               newest_target(dialect->catalog)->architecture.number;
}

static void report_unknown_target(Checker *checker, Identifier word)
{
    static const char *const OPTIONS[] = {"texmode_unified", "texmode_independent", "debug",
                                          "map_f64_to_f32"};
    const Catalog *catalog = checker->dialect.catalog;
    if (is_future_target(&checker->dialect, word.name->text)) {
        warn_of_newer(checker, word.span, ".target", newest_target(catalog)->name);
        checker->header.has_target = false;
        return;
    }
    Diagnostic *diagnostic =
        diag_report(checker->diagnostics, RULE_MODULE_HEADER, word.span,
                    "%s is neither an architecture nor an option of .target", word.name->text);
    if (feature_allow_unknown(checker, diagnostic))
        return;
    Nearest nearest = {.written = name_slice(word.name)};
    const Target *in_other_case = targets_find(&catalog->targets, nearest.written);
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        nearest_offer(&nearest, OPTIONS[i]);
    VECTOR_EACH (const Target *, target, &catalog->targets) {
        if (!(*target)->is_undocumented && !is_architecture_name(word.name->text))
            nearest_offer(&nearest, (*target)->name);
    }
    const char *meant = in_other_case ? in_other_case->name : nearest.best;
    if (meant)
        fix_replace(diag_fix(diagnostic, in_other_case ? FIX_SAFE : FIX_UNSAFE, "write %s", meant),
                    word.span, meant);
    else
        diag_help(diagnostic, "`ptx-tidy targets` lists the architectures");
}

static const Target *find_written_target(const Catalog *catalog, const Name *name)
{
    for (const char *letter = name->text; *letter; letter++)
        if (isupper((unsigned char)*letter))
            return NULL;
    return targets_find(&catalog->targets, name_slice(name));
}

static void adopt_target(Checker *checker, const Target *target, Span span)
{
    Dialect *dialect = &checker->dialect;
    // Inline assembly is for the GPU itself, which the wrapper's .target may have no name for.
    if (checker->options->is_template && dialect->gpu->takes_any_architecture)
        target = dialect->gpu;
    if (checker->options->assumed_version && dialect->gpu_is_given)
        target = dialect->gpu;
    if (target != dialect->target)
        checker->matcher = NULL;
    checker->header.has_target = true;
    dialect->target = target;
    dialect->target_span = span;
    if (!dialect->gpu_is_given)
        dialect->gpu = target;
    checker->header.warp_width = dialect->gpu->warp_width;
    if (dialect->release && !release_knows(dialect->release, target)) {
        diag_report(checker->diagnostics, RULE_MODULE_HEADER, span,
                    "CUDA %s does not know %s; it needs a newer toolkit", dialect->release->name,
                    target->name);
    } else if (!feature_require(checker, span,
                                string_format(checker->tree, ".target %s", target->name),
                                target->first_version, 0)) {
        // The same edit cures whatever else needs no more than this.
        dialect->version = target->first_version;
    }
}

static void check_target(Checker *checker, const Node *node)
{
    bool lacks_architecture = !checker->header.has_target;
    VECTOR_EACH (const Identifier, word, &node->names) {
        const Target *target = find_written_target(checker->dialect.catalog, word->name);
        if (target)
            adopt_target(checker, target, word->span);
        else if (!check_option(checker, *word))
            report_unknown_target(checker, *word);
        else if (lacks_architecture)
            diag_report(checker->diagnostics, RULE_MODULE_HEADER, word->span,
                        ".target must start with an architecture such as sm_80, not with %s",
                        word->name->text);
        lacks_architecture = false;
    }
}

static void check_target_against_gpu(Checker *checker)
{
    Dialect *dialect = &checker->dialect;
    const Target *target = dialect->target, *gpu = dialect->gpu;
    if (!checker->header.has_target || target_runs_on(target, gpu))
        return;
    Diagnostic *diagnostic =
        diag_report(checker->diagnostics, RULE_TARGET_MISMATCH, dialect->target_span,
                    "a module with .target %s cannot be assembled for %s", target->name, gpu->name);
    Strings fitting = {0};
    VECTOR_EACH (const Target *, other, &dialect->catalog->targets) {
        if (!(*other)->is_undocumented && target_runs_on(target, *other))
            VECTOR_PUSH(checker->tree, &fitting, (*other)->name);
    }
    if (target->architecture.suffix && fitting.count)
        diag_note(diagnostic, "it assembles only for %s",
                  string_join(checker->tree, &fitting, "or"));
    else
        diag_note(diagnostic, "it assembles for %s and later", target->name);
    feature_offer_target(checker, diagnostic, gpu, 0);
    if (checker->options->retargets) {
        dialect->target = gpu;
        dialect->version = MAX(dialect->version, gpu->first_version);
        checker->matcher = NULL;
    }
}

static void check_address_size(Checker *checker, const Node *node)
{
    Dialect *dialect = &checker->dialect;
    Number size = node->number;
    Diagnostic *diagnostic = NULL;
    feature_require(checker, node->span, ".address_size", 23, 0);
    checker->header.has_address_size = true;
    dialect->address_size = size.value == 32 ? 32 : 64;
    if (size.value != 32 && size.value != 64)
        diagnostic = diag_report(checker->diagnostics, RULE_MODULE_HEADER, size.span,
                                 ".address_size must be 32 or 64, not %" PRIu64, size.value);
    else if (size.value == 32 && dialect->release &&
             dialect->release->number >= FIRST_RELEASE_WITHOUT_32_BIT)
        diagnostic = diag_report(checker->diagnostics, RULE_MODULE_HEADER, size.span,
                                 "CUDA %s has no 32-bit addresses; it needs .address_size 64",
                                 dialect->release->name);
    else if (size.value == 32 && checker->header.has_target &&
             dialect->gpu->architecture.number >= FIRST_SM_WITHOUT_32_BIT)
        diagnostic = diag_report(checker->diagnostics, RULE_MODULE_HEADER, size.span,
                                 "%s has no 32-bit addresses; it needs .address_size 64",
                                 dialect->gpu->name);
    if (diagnostic)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write 64"), size.span, "64");
}

// Without the directive the command line decides, and older toolkits take -m32.
static unsigned default_address_size(const Dialect *dialect)
{
    bool is_too_new =
        dialect->gpu->architecture.number >= FIRST_SM_WITHOUT_32_BIT ||
        (dialect->release && dialect->release->number >= FIRST_RELEASE_WITHOUT_32_BIT);
    return is_too_new ? 64 : 32;
}

static void close_header(Checker *checker)
{
    if (checker->header.is_closed)
        return;
    checker->header.is_closed = true;
    if (!checker->header.has_address_size)
        checker->dialect.address_size = default_address_size(&checker->dialect);
    check_target_against_gpu(checker);
    if (checker->options->is_relocatable && !checker->options->is_template)
        feature_require(checker, checker->dialect.version_span, "linking later, with -c,",
                        FIRST_RELOCATABLE_VERSION, 0);
}

void header_check_item(Checker *checker, const Node *item)
{
    if (item->kind == NODE_VERSION)
        check_version(checker, item);
    else if (item->kind == NODE_TARGET)
        check_target(checker, item);
    else if (item->kind == NODE_ADDRESS_SIZE)
        check_address_size(checker, item);
    else if (item->kind != NODE_BROKEN)
        close_header(checker);
}

void header_change_target(Checker *checker, const Node *node)
{
    const Target *before = checker->dialect.target;
    check_target(checker, node);
    if (checker->dialect.target != before)
        check_target_against_gpu(checker);
}

void header_end(Checker *checker, uint32_t first_diagnostic)
{
    Diagnostics *diagnostics = checker->diagnostics;
    bool is_guess = !checker->header.has_target && !checker->dialect.gpu_is_given;
    close_header(checker);
    // Nothing is reported as unavailable on a guessed target, and a newer toolkit may have new
    // directives.
    uint32_t kept = first_diagnostic;
    for (uint32_t i = first_diagnostic; i < diagnostics->found.count; i++) {
        Diagnostic *diagnostic = diagnostics->found.items[i];
        if (diagnostic->rule == RULE_SYNTAX &&
            diagnostics->source->bytes[diagnostic->location.span.start] == '.')
            feature_allow_unknown(checker, diagnostic);
        if (!is_guess || diagnostic->rule != RULE_NEEDS_TARGET)
            diagnostics->found.items[kept++] = diagnostic;
    }
    diagnostics->found.count = kept;
}
