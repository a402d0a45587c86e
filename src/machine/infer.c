#include "machine/infer.h"

typedef VECTOR(Shape) Shapes;

typedef struct {
    Arena *arena;
    Subject *subject;
    const Launch *known;
    bool is_bounded;      // the first block is the kernel's own bound
    bool has_tried_usual; // sizes, so that the budget need not last for the others
    VECTOR(Examination) tried;
} Inference;

static void add_shape(Arena *arena, Shapes *shapes, Shape shape, uint64_t most)
{
    VECTOR_EACH (const Shape, other, shapes)
        if (memcmp(other, &shape, sizeof shape) == 0)
            return;
    if (shape_count(shape) && shape_count(shape) <= most)
        VECTOR_PUSH(arena, shapes, shape);
}

// The likeliest first.
static void add_shapes_of(Arena *arena, Shapes *shapes, unsigned traits, uint32_t threads,
                          uint64_t most)
{
    static const uint32_t WIDTHS[] = {32, 16, 64, 8, 128, 4};
    add_shape(arena, shapes, (Shape){threads, 1, 1}, most);
    for (unsigned i = 0; traits & (READS_THREAD_Y | READS_THREAD_Z) && i < COUNT_OF(WIDTHS); i++) {
        uint32_t rest = threads % WIDTHS[i] ? 0 : threads / WIDTHS[i];
        if (traits & READS_THREAD_Y && rest > 1)
            add_shape(arena, shapes, (Shape){WIDTHS[i], rest, 1}, most);
        for (uint32_t depth = 2; traits & READS_THREAD_Z && depth <= MIN(rest, 8); depth *= 2)
            if (rest % depth == 0 && (traits & READS_THREAD_Y || rest == depth))
                add_shape(arena, shapes, (Shape){WIDTHS[i], rest / depth, depth}, most);
    }
}

static Shapes list_blocks(const Inference *inference)
{
    static const uint32_t USUAL[] = {256, 128, 64, 32, 512, 1024};
    Arena *arena = inference->arena;
    const Routine *kernel = inference->subject->kernel;
    uint64_t most = inference->is_bounded ? shape_count(kernel->largest_block) : MAX_THREADS;
    Shapes shapes = {0};
    if (inference->known->block_origin) {
        add_shape(arena, &shapes, inference->known->block, MAX_THREADS);
        return shapes;
    }
    if (inference->is_bounded && kernel->largest_block.x < most)
        add_shape(arena, &shapes, kernel->largest_block, most);
    if (inference->is_bounded)
        add_shapes_of(arena, &shapes, kernel->traits, (uint32_t)most, most);
    // A kernel that works in warpgroups is written for one size.
    if (inference->is_bounded && kernel->traits & USES_WARPGROUPS)
        return shapes;
    for (unsigned i = 0; i < COUNT_OF(USUAL); i++)
        add_shapes_of(arena, &shapes, kernel->traits, USUAL[i], most);
    for (uint32_t threads = 3 * WARP_SIZE; threads < MAX_THREADS; threads += WARP_SIZE)
        add_shapes_of(arena, &shapes, kernel->traits & ~READS_THREAD_Z & (threads > 256 ? 0 : ~0U),
                      threads, most);
    return shapes;
}

static Shapes list_clusters(const Inference *inference)
{
    static const Shape USUAL[] = {{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {2, 2, 1}, {4, 1, 1},
                                  {1, 4, 1}, {4, 2, 1}, {2, 4, 1}, {8, 1, 1}, {4, 4, 1}};
    Shapes shapes = {0};
    if (inference->known->cluster_origin) {
        add_shape(inference->arena, &shapes, inference->known->cluster, MAX_CLUSTER_BLOCKS);
        return shapes;
    }
    // Without counts that would tell, a kernel may be written for any size, and two show more.
    if (!(inference->subject->kernel->traits & USES_MBARRIERS))
        add_shape(inference->arena, &shapes, USUAL[1], MAX_CLUSTER_BLOCKS);
    for (unsigned i = 0; i < COUNT_OF(USUAL); i++)
        add_shape(inference->arena, &shapes, USUAL[i], MAX_CLUSTER_BLOCKS);
    return shapes;
}

static bool has_rule(const Examination *examination, RuleId rule)
{
    VECTOR_EACH (Finding *const, finding, &examination->findings)
        if ((*finding)->rule == rule)
            return true;
    return false;
}

static bool fits(const Examination *examination)
{
    VECTOR_EACH (Finding *const, finding, &examination->findings)
        if (finding_suggests_misfit(*finding))
            return false;
    return examination->outcome != OUTCOME_MISFIT;
}

static bool leaves_arrays(const Examination *examination)
{
    return examination->outcome == OUTCOME_MISFIT || has_rule(examination, RULE_OUT_OF_BOUNDS);
}

static bool has_rows(const Inference *inference)
{
    return inference->subject->thread_axes & (READS_THREAD_Y | READS_THREAD_Z);
}

// A size that leaves code unreached, or a part of its own bound's memory unused, is less likely.
// A kernel that never asks for its size has no code for other sizes than its own.
static bool is_less_likely(const Inference *inference, const Examination *a, const Examination *b)
{
    if (leaves_arrays(a) != leaves_arrays(b))
        return leaves_arrays(a);
    if (a->reads_outside != b->reads_outside && (a->reads_outside ? a : b)->findings.count)
        return a->reads_outside;
    bool is_for_one_size = !(inference->subject->kernel->traits & READS_BLOCK_SHAPE) &&
                           shape_count(a->launch.block) != shape_count(b->launch.block);
    if (fits(a) != fits(b) && (a->first_coverage == b->first_coverage || !is_for_one_size))
        return fits(b);
    // A wrong shape may write more than the right one, and stray into a few more branches.
    if (has_rows(inference))
        return a->first_coverage + a->first_coverage / 8 < b->first_coverage;
    return a->first_coverage < b->first_coverage ||
           (a->first_coverage == b->first_coverage && inference->is_bounded &&
            a->footprint < b->footprint);
}

// Of shapes that are equally likely, rows of whole warps that overlap least make the best witness.
static const Examination *likeliest(const Inference *inference)
{
    const Examination *best = inference->tried.items;
    VECTOR_EACH (const Examination, other, &inference->tried) {
        bool is_better_shape =
            shape_count(other->launch.block) == shape_count(best->launch.block) &&
            other->launch.block.x % WARP_SIZE == 0 && other->footprint > best->footprint &&
            !is_less_likely(inference, other, best);
        if (is_better_shape || is_less_likely(inference, best, other))
            best = other;
    }
    return best;
}

// A plausible launch that shows nothing leaves nothing to report.
static bool settles(const Inference *inference, const Examination *examination)
{
    return fits(examination) && !examination->findings.count &&
           !is_less_likely(inference, examination, likeliest(inference));
}

static const Examination *try_launch(Inference *inference, Shape block, Shape cluster)
{
    Launch launch = *inference->known;
    launch.block = block;
    launch.cluster = cluster;
    bool is_bound = inference->is_bounded &&
                    shape_count(block) == shape_count(inference->subject->kernel->largest_block);
    if (!launch.block_origin)
        launch.block_origin = is_bound ? ".maxntid" : "inference";
    if (!launch.cluster_origin)
        launch.cluster_origin = "inference";
    Examination examination = examine(inference->arena, inference->subject, &launch, EFFORT_GLANCE);
    VECTOR_PUSH(inference->arena, &inference->tried, examination);
    return VECTOR_LAST(&inference->tried);
}

// The counts of mbarriers fit only one cluster, so the first that does ends the search.
static const Examination *try_block(Inference *inference, Shape block, const Shapes *clusters)
{
    const Examination *last = NULL;
    VECTOR_EACH (const Shape, cluster, clusters) {
        last = try_launch(inference, block, *cluster);
        if (!inference->subject->work_left || settles(inference, last) ||
            (fits(last) && inference->subject->kernel->traits & USES_MBARRIERS))
            break;
    }
    return last;
}

// What a full examination finds may make another launch the likeliest.
static const Examination *confirm_likeliest(Inference *inference)
{
    for (;;) {
        Examination *best = &inference->tried.items[likeliest(inference) - inference->tried.items];
        if (best->is_confirmed || best->outcome == OUTCOME_MISFIT || !inference->subject->work_left)
            return best;
        *best = examine(inference->arena, inference->subject, &best->launch, EFFORT_FULL);
    }
}

// A glance takes a store of the value that is there already for a race. So before a fault is
// reported, its other witnesses are examined in full, as far as the budget goes.
static void confirm_rivals(Inference *inference)
{
    const Examination *best = confirm_likeliest(inference);
    VECTOR_EACH (Examination, other, &inference->tried) {
        if (other->is_confirmed || other->outcome == OUTCOME_MISFIT || !best->findings.count ||
            is_less_likely(inference, other, best))
            continue;
        Examination full =
            examine(inference->arena, inference->subject, &other->launch, EFFORT_FULL);
        if (!inference->subject->work_left)
            return;
        *other = full;
    }
}

// Under the wrong size, threads wait at other places.
static bool shows(const Examination *examination, const Finding *finding)
{
    return findings_find_like(&examination->findings, finding) ||
           (finding->rule == RULE_DEADLOCK && has_rule(examination, RULE_DEADLOCK));
}

// Nothing tells the size of a kernel whose threads all do the same.
static bool shows_in_all(const Inference *inference, const Examination *best,
                         const Finding *finding)
{
    bool needs_all = finding->rule == RULE_OUT_OF_BOUNDS ||
                     !(inference->subject->thread_axes || inference->known->block_origin);
    VECTOR_EACH (const Examination, other, &inference->tried) {
        bool is_plausible = finding->rule == RULE_UNINITIALIZED_READ
                                ? !leaves_arrays(other)
                                : !is_less_likely(inference, other, best);
        if ((needs_all || is_plausible) && !shows(other, finding))
            return false;
    }
    return true;
}

// The true size may lie between one that reads what nobody wrote and one that leaves its arrays.
static bool may_lack_threads(Inference *inference)
{
    Launch largest = likeliest(inference)->launch;
    VECTOR_EACH (const Examination, other, &inference->tried)
        if (!leaves_arrays(other) && shape_count(other->launch.block) > shape_count(largest.block))
            largest = other->launch;
    uint64_t most = inference->is_bounded ? shape_count(inference->subject->kernel->largest_block)
                                          : MAX_THREADS;
    if (inference->known->block_origin || shape_count(largest.block) == most)
        return false;
    largest.block.x++;
    if (largest.block.x < shape_count(largest.block))
        return true;
    Examination larger = examine(inference->arena, inference->subject, &largest, EFFORT_FULL);
    return !leaves_arrays(&larger);
}

static Examination conclude(Inference *inference)
{
    bool has_tried_all = inference->subject->work_left;
    confirm_rivals(inference);
    const Examination *best = confirm_likeliest(inference);
    bool is_complete =
        best->is_confirmed && (has_tried_all || (fits(best) && inference->has_tried_usual));
    Examination result = *best;
    result.findings = (Findings){0};
    VECTOR_EACH (Finding *const, finding, &best->findings)
        if (is_complete && shows_in_all(inference, best, *finding) &&
            !((*finding)->rule == RULE_UNINITIALIZED_READ && may_lack_threads(inference)))
            VECTOR_PUSH(inference->arena, &result.findings, *finding);
    if (result.findings.count)
        return result;
    if (is_complete && fits(best)) {
        result.outcome = best->outcome == OUTCOME_FAULTED ? OUTCOME_FINISHED : best->outcome;
        return result;
    }
    result.outcome = OUTCOME_GAVE_UP;
    result.cause = has_tried_all
                       ? "no launch that was tried fits it; give the right one with --block"
                       : "its budget was spent on finding its launch; give that with --block";
    result.cause_span = (Span){0};
    return result;
}

// Code built with -G names the other axes even where it never reads them.
static bool has_idle_axis(const Subject *subject, Shape block)
{
    return (block.y > 1 && !(subject->thread_axes & READS_THREAD_Y)) ||
           (block.z > 1 && !(subject->thread_axes & READS_THREAD_Z));
}

static void add_smaller_blocks(const Inference *inference, const Examination *last, Shapes *blocks)
{
    uint32_t threads = (uint32_t)shape_count(last->launch.block);
    if (inference->known->block_origin)
        return;
    // Less than a warp is tried only where a whole one is too much.
    if (threads <= WARP_SIZE && leaves_arrays(last))
        add_shapes_of(inference->arena, blocks, inference->subject->kernel->traits, threads / 2,
                      MAX_THREADS);
    // Threads that all do the same may well be only one.
    if (!inference->subject->thread_axes && !inference->is_bounded)
        add_shape(inference->arena, blocks, (Shape){1, 1, 1}, MAX_THREADS);
}

Examination infer_and_examine(Arena *arena, Subject *subject, const Launch *known)
{
    uint64_t bound = shape_count(subject->kernel->largest_block);
    Inference inference = {arena, subject, known,
                           !known->block_origin && bound && bound <= MAX_THREADS};
    subject->infers_block = !known->block_origin;
    Shapes blocks = list_blocks(&inference), clusters = list_clusters(&inference);
    for (uint32_t i = 0; i < blocks.count && (!i || subject->work_left); i++) {
        Shape block = blocks.items[i];
        uint64_t threads = shape_count(block);
        if (i && has_idle_axis(subject, block))
            continue;
        // If the usual sizes have found only harmless things, the others need not be tried.
        if (!inference.has_tried_usual && i &&
            (inference.is_bounded ? threads != bound : threads & (threads - 1))) {
            inference.has_tried_usual = true;
            if (fits(likeliest(&inference)) && settles(&inference, confirm_likeliest(&inference)))
                return *likeliest(&inference);
        }
        const Examination *last = try_block(&inference, block, &clusters);
        if (settles(&inference, last))
            return *last;
        add_smaller_blocks(&inference, last, &blocks);
    }
    return conclude(&inference);
}
