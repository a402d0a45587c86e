// Draws statements from the tables and prints those on which ptx-tidy and ptxas disagree.
#include <getopt.h>
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tools/draw.h"
#include "tools/record.h"

enum { BATCH_SIZE = 2000, FEWEST_BATCHES = 20, DEFAULT_COUNT = 50000 };

static const char USAGE[] =
    "usage: differential [OPTION]...\n"
    "  --seed=N       which statements to draw (default: the time)\n"
    "  --count=N      how many (default: 50000)\n"
    "  --only=REGEX   only from the ops whose name matches\n"
    "  --late         let ptxas generate code for all, not just for what ptx-tidy refuses\n"
    "  --replay=FILE  take the statements and ptxas's verdicts from a record\n"
    "  --record=FILE  write the statements and ptxas's verdicts there\n"
    "The ptxas is $PTXAS, or else the one on PATH.\n";

typedef struct {
    uint64_t seed;
    unsigned count;
    const char *only, *ptxas, *replay;
    bool is_late;

    FILE *record;
    const Catalog *catalog;
    const Release *release;
    VECTOR(const IsaOp *) ops;
    unsigned accepted, refused, crashes, false_errors, missed;
} Trial;

static bool read_options(Trial *trial, int argc, char **argv)
{
    static const struct option OPTIONS[] = {{"seed", required_argument, NULL, 's'},
                                            {"count", required_argument, NULL, 'c'},
                                            {"only", required_argument, NULL, 'o'},
                                            {"late", no_argument, NULL, 'l'},
                                            {"replay", required_argument, NULL, 'p'},
                                            {"record", required_argument, NULL, 'r'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1;) {
        if (option == 's')
            trial->seed = strtoull(optarg, NULL, 0);
        else if (option == 'c')
            trial->count = (unsigned)strtoul(optarg, NULL, 0);
        else if (option == 'o')
            trial->only = optarg;
        else if (option == 'l')
            trial->is_late = true;
        else if (option == 'p')
            trial->replay = optarg;
        else if (option != 'r' || !(trial->record = fopen(optarg, "w")))
            return false;
    }
    return optind == argc;
}

static bool release_has_form(const Release *release, const IsaForm *form)
{
    ISA_EACH (IsaNeed, need, needs, form->needs) {
        bool is_met = need->is_removal || need->condition;
        ISA_EACH (IsaOption, option, options, need->options)
            is_met |= option->version <= release->highest_version;
        if (!is_met)
            return false;
    }
    return true;
}

// An op with many forms is drawn more often. One that is newer than the release would only stop
// its ptxas with syntax errors.
static bool choose_ops(Trial *trial, Arena *arena)
{
    regex_t only;
    if (regcomp(&only, trial->only, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    VECTOR_EACH (const IsaOp, op, &isa.ops)
        if (regexec(&only, isa_text(op->name), 0, NULL, 0) == 0)
            for (uint32_t i = 0; i < op->forms.count; i++)
                if (release_has_form(trial->release, isa_op_form(op, i)))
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
        if (dice_roll(dice, 5) < (is_rich ? 3 : 1))
            draft_damage(dice, &draft);
        VECTOR_PUSH(batch.arena, &batch.statements, draft_text(batch.arena, &draft));
    }
    return batch;
}

static void print_finding(const char *sort, const Batch *batch, const char *statement,
                          const char *message)
{
    printf("%s [%u.%u %s] %s  // %s\n", sort, VERSION_ARGS(batch->version), batch->target->name,
           statement, message);
}

static void tally(Trial *trial, const Batch *batch, const char *statement, Verdict ours,
                  Verdict theirs)
{
    if (theirs.kind == VERDICT_NONE) {
        trial->crashes++;
        if (ours.kind == VERDICT_ACCEPTED)
            print_finding("crash", batch, statement, theirs.message);
        return;
    }
    bool is_valid = theirs.kind == VERDICT_ACCEPTED;
    ++*(is_valid ? &trial->accepted : &trial->refused);
    if (trial->record)
        record_write(trial->record, batch, statement, theirs);
    if (ours.kind == theirs.kind)
        return;
    ++*(is_valid ? &trial->false_errors : &trial->missed);
    print_finding(is_valid ? "false error" : "missed", batch, statement,
                  is_valid ? ours.message : theirs.message);
}

static void compare(Trial *trial, const Batch *batch)
{
    Verdict *ours = ask_checker(batch);
    Verdict *theirs = ask_ptxas(batch, trial->ptxas, ours, trial->is_late);
    for (uint32_t i = 0; i < batch->statements.count; i++) {
        // Statements in one kernel can affect each other, so a dispute is heard alone.
        if (ours[i].kind != theirs[i].kind) {
            Batch single = batch_single(batch, i);
            ours[i] = *ask_checker(&single);
            if (ours[i].kind != theirs[i].kind && theirs[i].kind != VERDICT_NONE)
                theirs[i] = *ask_ptxas(&single, trial->ptxas, &ours[i], true);
        }
        tally(trial, batch, batch->statements.items[i], ours[i], theirs[i]);
    }
}

static int conclude(const Trial *trial)
{
    printf("ptxas %s: false errors %u/%u, missed %u/%u, crashes of ptxas %u\n",
           trial->release->name, trial->false_errors, trial->accepted, trial->missed,
           trial->refused, trial->crashes);
    return trial->false_errors || trial->missed ? EXIT_DISAGREED : EXIT_SUCCESS;
}

static int replay(Trial *trial, Arena *arena)
{
    FILE *file = fopen(trial->replay, "r");
    if (!file) {
        perror(trial->replay);
        return EXIT_TROUBLE;
    }
    trial->release = record_read_release(file, trial->catalog);
    Batch batch = {arena_create_child(arena), trial->catalog, trial->release};
    for (Verdict theirs; trial->release && record_read(file, &batch, &theirs);) {
        tally(trial, &batch, batch.statements.items[0], *ask_checker(&batch), theirs);
        arena_reset(batch.arena);
    }
    bool is_whole = trial->release && feof(file);
    fclose(file);
    if (is_whole)
        return conclude(trial);
    fprintf(stderr, "differential: line %u of %s is not as --record writes it\n",
            trial->accepted + trial->refused + (trial->release ? 2 : 1), trial->replay);
    return EXIT_TROUBLE;
}

static int run_trial(Trial *trial, Arena *arena)
{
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
    if (trial->record)
        record_write_release(trial->record, trial->release);
    Dice dice = {arena_create_child(arena), trial->seed};
    unsigned size = MIN(BATCH_SIZE, trial->count / FEWEST_BATCHES + 1);
    for (unsigned done = 0; done < trial->count; done += size) {
        Batch batch = draw_batch(trial, &dice, MIN(trial->count - done, size));
        compare(trial, &batch);
        fflush(stdout);
        arena_reset(dice.arena);
    }
    printf("seed %" PRIu64 ", ", trial->seed);
    return conclude(trial);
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
    trial.catalog = catalog_load(arena);
    int status = trial.replay ? replay(&trial, arena) : run_trial(&trial, arena);
    arena_destroy(arena);
    return trial.record && fclose(trial.record) != 0 ? EXIT_TROUBLE : status;
}
