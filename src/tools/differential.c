// Generates statements from the tables and prints those on which ptx-tidy and ptxas disagree.
#include <getopt.h>
#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tools/generate.h"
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
} Comparison;

static bool read_options(Comparison *comparison, int argc, char **argv)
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
            comparison->seed = strtoull(optarg, NULL, 0);
        else if (option == 'c')
            comparison->count = (unsigned)strtoul(optarg, NULL, 0);
        else if (option == 'o')
            comparison->only = optarg;
        else if (option == 'l')
            comparison->is_late = true;
        else if (option == 'p')
            comparison->replay = optarg;
        else if (option != 'r' || !(comparison->record = fopen(optarg, "w")))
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

// An op with many forms is generated more often. One that is newer than the release would only stop
// its ptxas with syntax errors.
static bool choose_ops(Comparison *comparison, Arena *arena)
{
    regex_t only;
    if (regcomp(&only, comparison->only, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    VECTOR_EACH (const IsaOp, op, &isa.ops)
        if (regexec(&only, isa_text(op->name), 0, NULL, 0) == 0)
            for (uint32_t i = 0; i < op->forms.count; i++)
                if (release_has_form(comparison->release, isa_op_form(op, i)))
                    VECTOR_PUSH(arena, &comparison->ops, op);
    regfree(&only);
    return comparison->ops.count > 0;
}

// Half the batches go to the targets that have the most, where errors are not hidden by others.
static bool choose_header(const Comparison *comparison, Random *random, Batch *batch, bool is_rich)
{
    static const char *const RICH[] = {"sm_100a", "sm_100a", "sm_103a", "sm_120a", "sm_90a"};
    enum { OLDEST_VERSION = 23, OLDEST_TARGET = 20 }; // for .address_size
    const Catalog *catalog = comparison->catalog;
    batch->target = is_rich ? catalog_find_target(catalog, slice_of(RANDOM_PICK(random, RICH)))
                            : catalog->targets.items[random_below(random, catalog->targets.count)];
    batch->version = is_rich || random_below(random, 4) == 0
                         ? comparison->release->highest_version
                         : catalog->versions.items[random_below(random, catalog->versions.count)];
    return batch->version >= MAX(batch->target->first_version, OLDEST_VERSION) &&
           batch->version <= comparison->release->highest_version &&
           batch->target->architecture.number >= OLDEST_TARGET && !batch->target->is_undocumented &&
           release_knows(comparison->release, batch->target) && batch_gpu(batch);
}

static Batch generate_batch(const Comparison *comparison, Random *random, unsigned size)
{
    Batch batch = {random->arena, comparison->catalog, comparison->release};
    bool is_rich = random_below(random, 2);
    while (!choose_header(comparison, random, &batch, is_rich))
        continue;
    Dialect dialect = {.version = batch.version,
                       .target = batch.target,
                       .gpu = batch_gpu(&batch),
                       .address_size = 64};
    while (batch.statements.count < size) {
        Statement sample = generate_statement(
            random, comparison->ops.items[random_below(random, comparison->ops.count)], &dialect);
        if (random_below(random, 5) < (is_rich ? 3 : 1))
            statement_mutate(random, &sample);
        VECTOR_PUSH(batch.arena, &batch.statements, statement_text(batch.arena, &sample));
    }
    return batch;
}

static void print_finding(const char *sort, const Batch *batch, const char *statement,
                          const char *message)
{
    printf("%s [%u.%u %s] %s  // %s\n", sort, VERSION_ARGS(batch->version), batch->target->name,
           statement, message);
}

static void tally(Comparison *comparison, const Batch *batch, const char *statement, Verdict ours,
                  Verdict theirs)
{
    if (theirs.kind == VERDICT_NONE) {
        comparison->crashes++;
        if (ours.kind == VERDICT_ACCEPTED)
            print_finding("crash", batch, statement, theirs.message);
        return;
    }
    bool is_valid = theirs.kind == VERDICT_ACCEPTED;
    ++*(is_valid ? &comparison->accepted : &comparison->refused);
    if (comparison->record)
        record_write(comparison->record, batch, statement, theirs);
    if (ours.kind == theirs.kind)
        return;
    ++*(is_valid ? &comparison->false_errors : &comparison->missed);
    print_finding(is_valid ? "false error" : "missed", batch, statement,
                  is_valid ? ours.message : theirs.message);
}

static void compare(Comparison *comparison, const Batch *batch)
{
    Verdict *ours = ask_checker(batch);
    Verdict *theirs = ask_ptxas(batch, comparison->ptxas, ours, comparison->is_late);
    for (uint32_t i = 0; i < batch->statements.count; i++) {
        // Statements in one kernel can affect each other, so a disagreement is checked again alone.
        if (ours[i].kind != theirs[i].kind) {
            Batch single = batch_single(batch, i);
            ours[i] = *ask_checker(&single);
            if (ours[i].kind != theirs[i].kind && theirs[i].kind != VERDICT_NONE)
                theirs[i] = *ask_ptxas(&single, comparison->ptxas, &ours[i], true);
        }
        tally(comparison, batch, batch->statements.items[i], ours[i], theirs[i]);
    }
}

static int conclude(const Comparison *comparison)
{
    printf("ptxas %s: false errors %u/%u, missed %u/%u, crashes of ptxas %u\n",
           comparison->release->name, comparison->false_errors, comparison->accepted,
           comparison->missed, comparison->refused, comparison->crashes);
    return comparison->false_errors || comparison->missed ? EXIT_DISAGREED : EXIT_SUCCESS;
}

static int replay(Comparison *comparison, Arena *arena)
{
    FILE *file = fopen(comparison->replay, "r");
    if (!file) {
        perror(comparison->replay);
        return EXIT_TROUBLE;
    }
    comparison->release = record_read_release(file, comparison->catalog);
    Batch batch = {arena_create_child(arena), comparison->catalog, comparison->release};
    for (Verdict theirs; comparison->release && record_read(file, &batch, &theirs);) {
        tally(comparison, &batch, batch.statements.items[0], *ask_checker(&batch), theirs);
        arena_reset(batch.arena);
    }
    bool is_whole = comparison->release && feof(file);
    fclose(file);
    if (is_whole)
        return conclude(comparison);
    fprintf(stderr, "differential: line %u of %s is not as --record writes it\n",
            comparison->accepted + comparison->refused + (comparison->release ? 2 : 1),
            comparison->replay);
    return EXIT_TROUBLE;
}

static int run_comparison(Comparison *comparison, Arena *arena)
{
    comparison->release = ptxas_release(arena, comparison->catalog, comparison->ptxas);
    if (!comparison->release) {
        fprintf(stderr, "differential: %s is no ptxas of a known release; name one in PTXAS\n",
                comparison->ptxas);
        return EXIT_TROUBLE;
    }
    if (!choose_ops(comparison, arena)) {
        fprintf(stderr, "differential: no op matches %s\n", comparison->only);
        return EXIT_TROUBLE;
    }
    if (comparison->record)
        record_write_release(comparison->record, comparison->release);
    Random random = {arena_create_child(arena), comparison->seed};
    unsigned size = MIN(BATCH_SIZE, comparison->count / FEWEST_BATCHES + 1);
    for (unsigned done = 0; done < comparison->count; done += size) {
        Batch batch = generate_batch(comparison, &random, MIN(comparison->count - done, size));
        compare(comparison, &batch);
        fflush(stdout);
        arena_reset(random.arena);
    }
    printf("seed %" PRIu64 ", ", comparison->seed);
    return conclude(comparison);
}

int main(int argc, char **argv)
{
    const char *ptxas = getenv("PTXAS");
    Comparison comparison = {(uint64_t)time(NULL), DEFAULT_COUNT, "",
                             ptxas && *ptxas ? ptxas : "ptxas"};
    if (!read_options(&comparison, argc, argv)) {
        fputs(USAGE, stderr);
        return EXIT_TROUBLE;
    }
    Arena *arena = arena_create(NULL);
    comparison.catalog = catalog_load(arena);
    int status =
        comparison.replay ? replay(&comparison, arena) : run_comparison(&comparison, arena);
    arena_destroy(arena);
    return comparison.record && fclose(comparison.record) != 0 ? EXIT_TROUBLE : status;
}
