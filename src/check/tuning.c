// Checks the directives between a signature and its body, each alone and against each other, and
// works out how many registers they leave a thread.
#include "check/tuning.h"

#include <inttypes.h>
#include <strings.h>

#include "check/checker.h"
#include "check/edits.h"
#include "check/pragma.h"

enum {
    MIN_REGISTERS = 24,
    REGISTERS_PER_BLOCK = 65536,
    REGISTER_GRANULE = 8,
    MAX_PRESERVED = 239,
    MAX_PRESERVED_CONTROL = 11,
};

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_DIRECTIVE, span, __VA_ARGS__)
#define WARN(checker, span, ...)                                                                   \
    diag_report((checker)->diagnostics, RULE_IGNORED_DIRECTIVE, span, __VA_ARGS__)

static const struct {
    uint8_t version, sm;
    bool refuses_zero;
} DIRECTIVES[TUNING_COUNT] = {
    [TUNING_MAXNREG] = {13, 0, true},
    [TUNING_MAXNTID] = {13, 0, true},
    [TUNING_REQNTID] = {21, 0, true},
    [TUNING_MINNCTAPERSM] = {20, 0, true},
    [TUNING_MAXNCTAPERSM] = {13, 0, true},
    [TUNING_REQNCTAPERCLUSTER] = {78, 90, false},
    [TUNING_EXPLICITCLUSTER] = {78, 90, false},
    [TUNING_MAXCLUSTERRANK] = {78, 90, false},
    [TUNING_BLOCKSARECLUSTERS] = {90, 90, false},
    [TUNING_NORETURN] = {64, 30, false},
    [TUNING_ABI_PRESERVE] = {90, 80, false},
    [TUNING_ABI_PRESERVE_CONTROL] = {90, 80, false},
    [TUNING_MINPERCTAMEMORY] = {94, 80, false},
    [TUNING_LANGUAGE] = {92, 0, false},
    [TUNING_PRAGMA] = {20, 0, false},
};

// The last directive of each kind, which is the one that counts.
typedef struct {
    const Tuning *of[TUNING_COUNT];
} Directives;

static uint64_t product(const Tuning *tuning)
{
    uint64_t result = 1;
    VECTOR_EACH (const Number, number, &tuning->values)
        result = MIN(result * MIN(number->value, UINT32_MAX), UINT32_MAX);
    return result;
}

static void offer_removal(Diagnostic *diagnostic, const Tuning *tuning)
{
    fix_remove_statement(diag_fix(diagnostic, FIX_UNSAFE, "remove %s", tuning_name(tuning->kind)),
                         tuning->span);
}

static bool check_one(Checker *checker, const Tuning *tuning)
{
    const char *name = tuning_name(tuning->kind);
    VECTOR_EACH (const Number, number, &tuning->values) {
        if (!number->value && DIRECTIVES[tuning->kind].refuses_zero) {
            REPORT(checker, number->span, "%s needs a value above 0", name);
            return false;
        }
    }
    if (tuning->kind == TUNING_MAXNCTAPERSM &&
        !feature_require_before(checker, tuning->span, name, 21, "it is now called .minnctapersm"))
        return false;
    return feature_require(checker, tuning->span, name, DIRECTIVES[tuning->kind].version,
                           DIRECTIVES[tuning->kind].sm);
}

// `exact` implies `bound`, so that is the one to drop.
static void check_exclusive(Checker *checker, const Tuning *bound, const Tuning *exact)
{
    if (!bound || !exact)
        return;
    const Tuning *later = bound->span.start > exact->span.start ? bound : exact;
    Diagnostic *diagnostic = REPORT(checker, later->span, "a kernel takes %s or %s, but not both",
                                    tuning_name(bound->kind), tuning_name(exact->kind));
    diag_mark(diagnostic, later == bound ? exact->span : bound->span);
    offer_removal(diagnostic, bound);
    offer_removal(diagnostic, exact);
}

static void check_clusters(Checker *checker, const Directives *directives)
{
    const Tuning *blocks = directives->of[TUNING_BLOCKSARECLUSTERS];
    const Tuning *size = directives->of[TUNING_REQNCTAPERCLUSTER];
    check_exclusive(checker, directives->of[TUNING_MAXCLUSTERRANK], size);
    bool has_size = size && size->values.items[0].value;
    if (blocks && !(has_size && directives->of[TUNING_REQNTID]))
        REPORT(checker, blocks->span, ".blocksareclusters needs %s as well",
               has_size                         ? ".reqntid"
               : directives->of[TUNING_REQNTID] ? "a nonzero .reqnctapercluster"
                                                : ".reqntid and .reqnctapercluster");
}

static const Tuning *thread_bound(const Directives *directives)
{
    return directives->of[TUNING_REQNTID] ? directives->of[TUNING_REQNTID]
                                          : directives->of[TUNING_MAXNTID];
}

static void check_launch_bounds(Checker *checker, const Directives *directives)
{
    const Target *gpu = checker->dialect.gpu;
    const Tuning *threads = thread_bound(directives);
    const Tuning *blocks = directives->of[TUNING_MINNCTAPERSM];
    const Tuning *registers = directives->of[TUNING_MAXNREG];
    check_exclusive(checker, directives->of[TUNING_MAXNTID], directives->of[TUNING_REQNTID]);
    if (threads && product(threads) > gpu->max_threads)
        WARN(checker, threads->span,
             "%s asks for %" PRIu64 " threads, but a block on %s has at most %u",
             tuning_name(threads->kind), product(threads), gpu->name, gpu->max_threads);
    if (blocks && !threads)
        WARN(checker, blocks->span, ".minnctapersm has no effect without .maxntid or .reqntid");
    // A bound above the GPU's own limit is harmless, and Triton writes one.
    if (registers && product(registers) < MIN_REGISTERS)
        WARN(checker, registers->span,
             ".maxnreg %" PRIu64 " is not obeyed: a thread on %s has %d to %u registers",
             product(registers), gpu->name, MIN_REGISTERS, gpu->max_registers);
}

static void record_preserved(Checker *checker, const Tuning *tuning, Number *record, unsigned most)
{
    const char *name = tuning_name(tuning->kind);
    Number count = tuning->values.items[0];
    if (is_present(record->span))
        offer_removal(REPORT(checker, tuning->span, "%s may stand only once on a function", name),
                      tuning);
    else if (count.value > most)
        REPORT(checker, count.span, "%s takes at most %u, not %" PRIu64, name, most, count.value);
    *record = count;
}

static bool is_language(const char *name)
{
    static const char *const LANGUAGES[] = {"unknown",       "ptx",           "nvvm",
                                            "cuda c++",      "cuda c++ tile", "tile ir",
                                            "python-cutile", "fortran",       "optix"};
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (strcasecmp(name, LANGUAGES[i]) == 0)
            return true;
    return false;
}

static void check_languages(Checker *checker, const Tuning *tuning)
{
    enum { HIGHEST_CODE = 10 };
    // A version that no ptxas has confirmed may know more languages.
    if (checker->dialect.version >= checker->dialect.catalog->first_unconfirmed)
        return;
    VECTOR_EACH (const Identifier, name, &tuning->strings)
        if (!is_language(name->name->text))
            feature_allow_unknown(
                checker,
                REPORT(checker, name->span,
                       "\"%s\" is no language that ptxas knows, such as \"ptx\" or \"cuda c++\"",
                       name->name->text));
    VECTOR_EACH (const Number, code, &tuning->values)
        if (code->value > HIGHEST_CODE)
            feature_allow_unknown(
                checker,
                REPORT(checker, code->span, "the code of a language is at most %d", HIGHEST_CODE));
}

static void record(Checker *checker, const Tuning *tuning, Interface *interface)
{
    if (tuning->kind == TUNING_PRAGMA) {
        pragmas_check(checker, &tuning->strings, PRAGMA_ON_KERNEL);
    } else if (tuning->kind == TUNING_LANGUAGE) {
        check_languages(checker, tuning);
    } else if (tuning->kind == TUNING_ABI_PRESERVE) {
        record_preserved(checker, tuning, &interface->preserved, MAX_PRESERVED);
    } else if (tuning->kind == TUNING_ABI_PRESERVE_CONTROL) {
        record_preserved(checker, tuning, &interface->preserved_control, MAX_PRESERVED_CONTROL);
    } else if (tuning->kind == TUNING_NORETURN) {
        if (interface->results.count)
            offer_removal(REPORT(checker, tuning->span,
                                 "%s has a result, so it cannot be .noreturn",
                                 interface->name.name->text),
                          tuning);
        interface->is_noreturn = true;
    }
}

void tunings_check(Checker *checker, const Tuning *tunings, Interface *interface)
{
    Directives directives = {0};
    bool are_sound = true;
    LIST_EACH (const Tuning, tuning, tunings) {
        if (check_one(checker, tuning))
            record(checker, tuning, interface);
        else
            are_sound = false;
        directives.of[tuning->kind] = tuning;
    }
    if (are_sound) {
        check_launch_bounds(checker, &directives);
        check_clusters(checker, &directives);
    }
}

static uint64_t warps_in(const Tuning *threads)
{
    return (product(threads) + NVIDIA_WARP_WIDTH - 1) / NVIDIA_WARP_WIDTH;
}

// ptxas ignores more blocks than a multiprocessor holds. Each GPU with setmaxnreg holds this many.
static bool is_honoured(const Tuning *blocks, const Tuning *threads)
{
    enum { SURE_WARPS = 48, SURE_BLOCKS = 16 };
    return blocks && product(blocks) <= SURE_BLOCKS &&
           product(blocks) * warps_in(threads) <= SURE_WARPS;
}

// The warps are dealt out to the four quarters of a multiprocessor.
static uint64_t registers_for(uint64_t warps)
{
    enum { QUARTERS = 4 };
    uint64_t threads = (warps + QUARTERS - 1) / QUARTERS * QUARTERS * NVIDIA_WARP_WIDTH;
    return REGISTERS_PER_BLOCK / threads / REGISTER_GRANULE * REGISTER_GRANULE;
}

RegisterCount tunings_register_budget(const Tuning *tunings, const Target *gpu)
{
    Directives directives = {0};
    LIST_EACH (const Tuning, tuning, tunings) {
        if (product(tuning))
            directives.of[tuning->kind] = tuning;
    }
    const Tuning *bound = directives.of[TUNING_MAXNREG], *threads = thread_bound(&directives);
    const Tuning *blocks = directives.of[TUNING_MINNCTAPERSM];
    uint64_t count = bound ? product(bound) : 0;
    if (threads && product(threads) <= gpu->max_threads) {
        bool has_blocks = is_honoured(blocks, threads);
        uint64_t share = registers_for(warps_in(threads) * (has_blocks ? product(blocks) : 1));
        // .maxnreg overrides a bound on threads, unless that comes with a number of blocks.
        if (!bound || (has_blocks && share < count)) {
            count = share;
            bound = threads;
        }
    }
    if (!count || count > gpu->max_registers)
        return (RegisterCount){0};
    return (RegisterCount){(uint32_t)MAX(count, MIN_REGISTERS), bound->span};
}
