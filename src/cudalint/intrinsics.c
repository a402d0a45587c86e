// Calls in device functions that tend to be taken for faults of PTX: a misspelt intrinsic, and
// cudaDeviceSynchronize().
#include <ctype.h>
#include <strings.h>

#include "base/spelling.h"
#include "cudalint/rules.h"
#include "host/cuda/inline/edit.h"

enum {
    FIRST_RELEASE_WITHOUT_DEVICE_SYNCHRONIZE = 120,
    FIRST_TARGET_WITHOUT_DEVICE_SYNCHRONIZE = 90,
    SHORTEST_DISTINCT_NAME = 9,
};

// Each family is whole, since one member is a near miss of the next.
static const char INTRINSICS[] =
    "__syncthreads __syncthreads_count __syncthreads_and __syncthreads_or __syncwarp "
    "__threadfence __threadfence_block __threadfence_system __threadfence_cluster "
    "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync "
    "__all_sync __uni_sync __activemask __match_any_sync __match_all_sync __reduce_add_sync "
    "__reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync __reduce_xor_sync "
    "__nanosleep __byte_perm __popc __popcll __clz __clzll __ffs __ffsll __brev __brevll __ldg "
    "__trap __float_as_int __float_as_uint __int_as_float __uint_as_float __double_as_longlong "
    "__longlong_as_double __cvta_generic_to_shared __cvta_generic_to_global "
    "__cvta_generic_to_local __cvta_generic_to_constant __cvta_shared_to_generic "
    "__cvta_global_to_generic __cvta_local_to_generic __cvta_constant_to_generic "
    "atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd "
    "atomicOr atomicXor";

static Slice without_underscores(Slice name)
{
    while (name.length && name.bytes[0] == '_')
        name = slice_after(name, 1);
    return name;
}

// Programs often name a wrapper like the intrinsic without its underscores, or in another case.
// So that needs `is_alone`: nothing unseen could declare one.
static bool is_near(Slice written, Slice intrinsic, bool is_alone)
{
    Slice stem = without_underscores(written), meant = without_underscores(intrinsic);
    if (stem.length > meant.length + 1 || meant.length > stem.length + 1)
        return false;
    // One typo leaves the first or the last letter, in some case.
    if (tolower((unsigned char)stem.bytes[0]) != meant.bytes[0] &&
        tolower((unsigned char)stem.bytes[stem.length - 1]) != meant.bytes[meant.length - 1])
        return false;
    bool is_reserved = stem.length < written.length;
    unsigned distance = spelling_distance(stem, meant);
    if (meant.length == intrinsic.length) // the atomics, which have many relations
        return !is_reserved && is_alone && distance <= 1;
    if (!is_reserved)
        return is_alone && distance <= 1 && meant.length >= strlen("syncwarp");
    return distance <= (meant.length >= SHORTEST_DISTINCT_NAME ? SPELLING_EDIT : 0);
}

// Without its underscores, only an intrinsic of these families is sure to be meant.
static bool has_distinct_start(Slice name)
{
    return strncasecmp(name.bytes, "sync", strlen("sync")) == 0 ||
           strncasecmp(name.bytes, "thread", strlen("thread")) == 0 ||
           strncasecmp(name.bytes, "atomic", strlen("atomic")) == 0;
}

// Empty if there is none, or if the name is itself an intrinsic.
static Slice intrinsic_near(Slice written, bool is_alone)
{
    Slice best = {0};
    if (written.bytes[0] != '_' && !(is_alone && has_distinct_start(written)))
        return best;
    for (Slice rest = slice_of(INTRINSICS); rest.length;) {
        Slice intrinsic = slice_split(&rest, ' ');
        if (slice_equals(written, intrinsic))
            return (Slice){0};
        if (is_near(written, intrinsic, is_alone) &&
            (!best.length ||
             spelling_distance(written, intrinsic) < spelling_distance(written, best)))
            best = intrinsic;
    }
    return best;
}

// Whether every token of that name can only be a call.
static bool is_only_called(const CUnit *unit, const Name *name)
{
    for (uint32_t i = 1; i < unit->token_count; i++) {
        const CToken *token = &unit->tokens[i];
        if (token->name != name)
            continue;
        uint8_t before = token[-1].word;
        bool follows_type = token[-1].flags & TOKEN_NAME
                                ? before != WORD_RETURN && before != WORD_ELSE && before != WORD_DO
                                : before == '*' || before == '&' || before == '>';
        if (token[1].word != '(' || follows_type || before == WORD_SCOPE)
            return false;
    }
    return !unit_headers_mention(unit, name->text, NULL);
}

// The intrinsic that an undeclared name was meant to be, or "". It is worked out once a unit.
static const char *meaning_of(const CUnit *unit, const Name *name, Map *meanings)
{
    void **known = map_slot(unit->arena, meanings, name->id);
    if (!*known) {
        bool is_alone =
            !unit->lacks_headers && string_ends_with(unit->files.items->real_path, ".cu");
        Slice meant = intrinsic_near(name_slice(name), is_alone);
        *known = slice_copy(unit->arena,
                            meant.length && is_only_called(unit, name) ? meant : slice_of(""));
    }
    return *known;
}

static void check_spelling(CudaUnit *checked, const CCall *call, Map *meanings)
{
    const CUnit *unit = checked->syntax;
    const CToken *token = &unit->tokens[call->token];
    const char *meant = meaning_of(unit, token->name, meanings);
    if (!*meant)
        return;
    Diagnostic *diagnostic =
        diag_report_at(&checked->base.found, RULE_UNKNOWN_INTRINSIC, unit_locate(unit, token),
                       "nothing declares %s; the intrinsic is %s", token->name->text, meant);
    if (unit->lacks_headers || unit->is_assumed) {
        diagnostic->severity = SEVERITY_WARNING;
        diag_note(diagnostic, "this is an error unless a header that was not found declares it");
    }
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write %s", meant);
    fix_keep_if(diagnostic,
                edit_tokens(unit, NULL, fix, (TokenRange){call->token, call->token + 1}, meant));
}

// With this flag the toolkit still offers the call to older GPUs.
static bool keeps_old_runtime(const CudaUnit *checked)
{
    const AsmRequest *request = &checked->request->base;
    bool is_asked = false;
    VECTOR_EACH (const MacroFlag, flag, &checked->request->toolchain->macros) {
        Slice definition = slice_of(flag->text);
        if (slice_is(slice_split(&definition, '='), "CUDA_FORCE_CDP1_IF_SUPPORTED"))
            is_asked = !flag->is_undefined;
    }
    for (uint32_t i = 0; !request->explores && i < request->targets.count; i++)
        if (checked->syntax->targets & target_bit(i) &&
            request->targets.items[i]->architecture.number >=
                FIRST_TARGET_WITHOUT_DEVICE_SYNCHRONIZE)
            return false;
    return is_asked;
}

static void check_synchronize(CudaUnit *checked, const CFunction *function, const CCall *call)
{
    const CUnit *unit = checked->syntax;
    bool is_compiled =
        !call->is_host || (!call->presence.is_conditional && reach_root(&checked->reach, function));
    if (!is_compiled || unit->is_assumed || keeps_old_runtime(checked) ||
        asm_release(&checked->request->base.check)->number <
            FIRST_RELEASE_WITHOUT_DEVICE_SYNCHRONIZE)
        return;
    Diagnostic *diagnostic =
        diag_report_at(&checked->base.found, RULE_DEVICE_SYNCHRONIZE,
                       unit_locate(unit, &unit->tokens[call->token]),
                       "cudaDeviceSynchronize() was removed from device code in CUDA 12");
    diag_note(diagnostic,
              "__syncthreads() waits for the threads of this block, not for a child grid");
    diag_help(diagnostic,
              "move the work that needs the child's results into a kernel of its own, and "
              "launch that into cudaStreamTailLaunch");
}

// Scanning a body costs more than this look at its tokens.
static bool may_have_wrong_call(const CUnit *unit, const CFunction *function, Map *meanings)
{
    const CToken *tokens = unit->tokens;
    bool is_device = function->is_device;
    for (const CToken *token = &tokens[function->body.start]; token < &tokens[function->body.end];
         token++) {
        is_device |= token->word == WORD_DEVICE;
        if (is_device && token[1].word == '(' &&
            (token->word == WORD_DEVICE_SYNCHRONIZE ||
             (token->word == WORD_IDENTIFIER && *meaning_of(unit, token->name, meanings))))
            return true;
    }
    return false;
}

void intrinsics_check(CudaUnit *checked, CFunction *function, Map *meanings)
{
    CUnit *unit = checked->syntax;
    if (!may_have_wrong_call(unit, function, meanings))
        return;
    unit_scan_body(unit, function);
    VECTOR_EACH (const CCall, call, &function->calls) {
        uint8_t before = call->token ? unit->tokens[call->token - 1].word : WORD_END;
        if (!call->is_device || before == '.' || before == WORD_ARROW)
            continue;
        if (unit->tokens[call->token].word == WORD_DEVICE_SYNCHRONIZE)
            check_synchronize(checked, function, call);
        else
            check_spelling(checked, call, meanings);
    }
}
