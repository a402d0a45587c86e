// What decides a check's findings. The command line and the library set it by the same names.
#ifndef PTXTIDY_DRIVER_OPTIONS_H
#define PTXTIDY_DRIVER_OPTIONS_H

#include "driver/given_launch.h"
#include "driver/provenance.h"
#include "project/baseline.h"
#include "project/compile_command.h"
#include "project/language.h"

typedef struct HeaderCache HeaderCache;
typedef struct SourceFlag SourceFlag;

// One way in which a source or header is compiled.
typedef struct {
    const CompileCommand *command; // or NULL
    Toolchain toolchain;
    Targets targets;      // none: whichever the code's guards admit
    const char *includer; // the path of what is compiled, if that is another file
} Build;

typedef VECTOR(Build) Builds;

// A copy may be changed without changing the original, to give one file options of its own.
typedef struct {
    const Catalog *catalog;
    Targets targets;            // none: each module's own .target
    const Release *release;     // or NULL
    PtxVersion assumed_version; // as in CheckOptions
    bool is_relocatable;
    bool retargets; // as in CheckOptions, for a porting report
    bool hides_warnings;
    bool is_verbose; // says what could not be checked, and why
    RuleSet rules;
    struct LinkModule **link_modules; // with --link: one for each module of the file
    uint32_t link_module_count;
    const Baseline *baseline; // or NULL
    Language language;        // if unknown, the file's name and text decide
    Provenance provenance;    // has a path if the PTX is to be traced to its sources

    // For the block machine.
    const GivenLaunch *launches;
    unsigned threads;   // for the kernels of one module
    bool is_file;       // the text's path is real, so Triton's launch may lie beside it
    bool skips_kernels; // the caller has no use for its findings

    // For sources. The options above, and these flags, override or add to a compile command's.
    const SourceFlag *flags; // -I, -D and -U
    Builds builds;           // none: it is checked by itself, with no command
    bool checks_headers;     // to count their statements and to say which have findings
    bool reaches_all;        // asm counts as assembled even where no kernel is seen to reach it
    bool is_for_editor;      // which shows no other file, and asks at each keystroke
    bool is_known_clean;  // the prepass has found nothing, so only its comments are left to check
    uint32_t *fix_budget; // as in AsmRequest. Once it is spent, the fixes are dropped untried
    HeaderCache *cache;   // of the thread that checks, or NULL
} Options;

Options options_default(const Catalog *catalog);

// What the options make of a compile command, which may be NULL.
Build options_build(const Options *options, Arena *arena, const CompileCommand *command);
// Those of the options and of their builds. None: a module's own, or any that a source admits.
Targets options_all_targets(const Options *options, Arena *arena);
// Whether the two find the same in one build.
bool options_judge_alike(const Options *first, const Options *second);

// The rules that are on and can find something in that language. The block machine needs compiled
// code, so a source's own check must leave its suppressions and baseline entries alone.
RuleSet options_rules_for(const Options *options, Language language);
// Drops the findings of the rules that are off.
void options_keep_enabled(const Options *options, Diagnostics *diagnostics);

// These return NULL, or what is wrong. `name` is a long option without its dashes. Lists are
// separated by commas and add to earlier ones; a switch takes "yes" or "no".
const char *options_set(Options *options, Arena *arena, const char *name, const char *value);

// Whether the options agree with one another.
const char *options_conflict(const Options *options, Arena *arena);

// "unknown KIND "NAME"", then the nearest known name if there is one, and `advice`.
const char *options_unknown(Arena *arena, const char *kind, Slice name, const Strings *known,
                            const char *advice);

#endif
