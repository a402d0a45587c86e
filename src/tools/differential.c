// Draws statements from the tables and prints those on which ptx-tidy and ptxas disagree.
#include <getopt.h>
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tools/draw.h"
#include "tools/verdict.h"

enum { BATCH_SIZE = 200, DEFAULT_COUNT = 20000, EXIT_DISAGREED = 1, EXIT_TROUBLE = 2 };

static const char USAGE[] =
    "usage: differential [OPTION]...\n"
    "  --seed=N       which statements to draw (default: the time)\n"
    "  --count=N      how many (default: 20000)\n"
    "  --only=REGEX   only from the ops whose name matches\n"
    "  --late         let ptxas generate code for all, not just for disputed statements\n"
    "  --record=FILE  write ptxas's verdicts there, as testdata/differential.tsv has them\n"
    "The ptxas is $PTXAS, or else the one on PATH.\n";

typedef struct {
    uint64_t seed;
    unsigned count;
    const char *only, *ptxas;
    bool is_late;
    FILE *record;
    const Catalog *catalog;
    const Release *release;
    VECTOR(const IsaOp *) ops;
    unsigned accepted, refused, false_errors, missed;
} Trial;

static bool read_options(Trial *trial, int argc, char **argv)
{
    static const struct option OPTIONS[] = {
        {"seed", required_argument, NULL, 's'},   {"count", required_argument, NULL, 'c'},
        {"only", required_argument, NULL, 'o'},   {"late", no_argument, NULL, 'l'},
        {"record", required_argument, NULL, 'r'}, {0}};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        if (option == 's')
            trial->seed = strtoull(optarg, NULL, 0);
        else if (option == 'c')
            trial->count = (unsigned)strtoul(optarg, NULL, 0);
        else if (option == 'o')
            trial->only = optarg;
        else if (option == 'l')
            trial->is_late = true;
        else if (option != 'r' || !(trial->record = fopen(optarg, "w")))
            return false;
    }
    return optind == argc;
}

// An op with many forms is drawn more often.
static bool choose_ops(Trial *trial, Arena *arena)
{
    regex_t only;
    if (regcomp(&only, trial->only, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    VECTOR_EACH (const IsaOp, op, &isa.ops)
        if (regexec(&only, isa_text(op->name), 0, NULL, 0) == 0)
            for (uint32_t i = 0; i < op->forms.count; i++)
                VECTOR_PUSH(arena, &trial->ops, op);
    regfree(&only);
    return trial->ops.count > 0;
}

// Half the batches go to the targets that have the most, where errors are not hidden by others.
static bool choose_header(const Trial *trial, Dice *dice, Batch *batch, bool is_rich)
{
    static const char *const RICH[] = {"sm_100a", "sm_100a", "sm_103a", "sm_120a", "sm_90a"};
    enum { OLDEST_VERSION = 23, OLDEST_TARGET = 20 }; // for .address_size
    const Catalog *catalog = trial->catalog;
    batch->target = is_rich ? catalog_find_target(catalog, slice_of(DICE_PICK(dice, RICH)))
                            : catalog->targets.items[dice_roll(dice, catalog->targets.count)];
    batch->version = is_rich || dice_roll(dice, 4) == 0
                         ? trial->release->highest_version
                         : catalog->versions.items[dice_roll(dice, catalog->versions.count)];
    return batch->version >= MAX(batch->target->first_version, OLDEST_VERSION) &&
           batch->version <= trial->release->highest_version &&
           batch->target->architecture.number >= OLDEST_TARGET && !batch->target->is_undocumented &&
           release_knows(trial->release, batch->target) && batch_gpu(batch);
}

static Batch draw_batch(const Trial *trial, Dice *dice, unsigned size)
{
    Batch batch = {dice->arena, trial->catalog, trial->release};
    bool is_rich = dice_roll(dice, 2);
    while (!choose_header(trial, dice, &batch, is_rich))
        continue;
    Dialect dialect = {.version = batch.version,
                       .target = batch.target,
                       .gpu = batch_gpu(&batch),
                       .address_size = 64};
    while (batch.statements.count < size) {
        Draft draft =
            draw_statement(dice, trial->ops.items[dice_roll(dice, trial->ops.count)], &dialect);
        if (is_rich && dice_roll(dice, 5))
            draft_damage(dice, &draft);
        VECTOR_PUSH(batch.arena, &batch.statements, draft_text(batch.arena, &draft));
    }
    return batch;
}

static void tally(Trial *trial, const Batch *batch, const char *statement, Verdict ours,
                  Verdict theirs)
{
    if (theirs.kind == VERDICT_NONE)
        return;
    bool is_valid = theirs.kind == VERDICT_ACCEPTED;
    ++*(is_valid ? &trial->accepted : &trial->refused);
    if (trial->record)
        fprintf(trial->record, "%s\t%u.%u\t%s\t%s\n", is_valid ? "ok" : "error",
                VERSION_ARGS(batch->version), batch->target->name, statement);
    if (ours.kind == theirs.kind)
        return;
    ++*(is_valid ? &trial->false_errors : &trial->missed);
    printf("%s [%u.%u %s] %s  // %s\n", is_valid ? "false error" : "missed",
           VERSION_ARGS(batch->version), batch->target->name, statement,
           is_valid ? ours.message : theirs.message);
}

static void compare(Trial *trial, const Batch *batch)
{
    Verdict *ours = ask_checker(batch);
    Verdict *theirs = ask_ptxas(batch, trial->ptxas, trial->is_late);
    for (uint32_t i = 0; i < batch->statements.count; i++) {
        // Statements in one kernel can affect each other, so a dispute is heard alone.
        if (ours[i].kind != theirs[i].kind) {
            Batch single = batch_single(batch, i);
            ours[i] = *ask_checker(&single);
            theirs[i] = *ask_ptxas(&single, trial->ptxas, true);
        }
        tally(trial, batch, batch->statements.items[i], ours[i], theirs[i]);
    }
}

static int run_trial(Trial *trial, Arena *arena)
{
    trial->catalog = catalog_load(arena);
    trial->release = ptxas_release(arena, trial->catalog, trial->ptxas);
    if (!trial->release) {
        fprintf(stderr, "differential: %s is no ptxas of a known release; name one in PTXAS\n",
                trial->ptxas);
        return EXIT_TROUBLE;
    }
    if (!choose_ops(trial, arena)) {
        fprintf(stderr, "differential: no op matches %s\n", trial->only);
        return EXIT_TROUBLE;
    }
    Dice dice = {arena_create_child(arena), trial->seed};
    for (unsigned done = 0; done < trial->count; done += BATCH_SIZE) {
        Batch batch = draw_batch(trial, &dice, MIN(trial->count - done, BATCH_SIZE));
        compare(trial, &batch);
        arena_reset(dice.arena);
    }
    printf("seed %" PRIu64 ", ptxas %s: false errors %u/%u, missed %u/%u\n", trial->seed,
           trial->release->name, trial->false_errors, trial->accepted, trial->missed,
           trial->refused);
    return trial->false_errors || trial->missed ? EXIT_DISAGREED : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    const char *ptxas = getenv("PTXAS");
    Trial trial = {(uint64_t)time(NULL), DEFAULT_COUNT, "", ptxas && *ptxas ? ptxas : "ptxas"};
    if (!read_options(&trial, argc, argv)) {
        fputs(USAGE, stderr);
        return EXIT_TROUBLE;
    }
    Arena *arena = arena_create(NULL);
    int status = run_trial(&trial, arena);
    arena_destroy(arena);
    return trial.record && fclose(trial.record) != 0 ? EXIT_TROUBLE : status;
}
