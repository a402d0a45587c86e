// Target profiles and CUDA releases, read from the data in grammar/targets.
#ifndef PTXTIDY_TARGET_TARGET_H
#define PTXTIDY_TARGET_TARGET_H

#include "diag/diagnostic.h"
#include "isa/scalar.h"

typedef struct {
    const char *name; // "13.2"
    unsigned number;  // major * 10 + minor, to compare releases by
    PtxVersion highest_version;
    bool is_driver_only; // no toolkit has this number, so it is never advised
    bool is_future;      // it is newer than the tables, and `highest_version` is only their last
} Release;

enum { NVIDIA_WARP_WIDTH = 32 };

// How sure a rule is for a toolchain.
typedef enum {
    GRADE_INFERRED,   // it follows from the hardware
    GRADE_DOCUMENTED, // a related toolchain says so
    GRADE_OBSERVED,   // a message or document of this toolchain says so
} Grade;

typedef struct Evidence {
    const struct Evidence *next;
    RuleId rule;
    bool is_off;
    Severity severity;
    Grade grade;
    const char *source;
} Evidence;

typedef enum {
    SUPPORT_PRESUMED,
    SUPPORT_UNKNOWN,
    SUPPORT_32_LANES, // it is defined on warps of 32 lanes only
    SUPPORT_REFUSED,
} Support;

typedef struct InstructionSupport {
    const struct InstructionSupport *next;
    Slice pattern; // "cp.async", "add.cc"
    Support support;
} InstructionSupport;

// What to write in the place of an instruction that the target lacks.
typedef struct Substitute {
    const struct Substitute *next;
    Slice pattern;
    const char *advice;
} Substitute;

typedef struct ProfileMacro {
    const struct ProfileMacro *next;
    Slice name;
    const char *value; // NULL if it is not defined
} ProfileMacro;

typedef struct {
    const char *name;
    const char *alias;      // or NULL
    const char *generation; // "Hopper"
    const char *toolchain;  // "ptxas", "DTK"
    Architecture architecture;
    const char *architecture_name; // as .target has it; `name` itself for NVIDIA's
    bool takes_any_architecture;   // it is no NVIDIA GPU, so their generations decide nothing
    unsigned family;               // the number of its family's first member
    VECTOR(unsigned) lineage;      // the members whose family features it has, itself included
    unsigned other_number;         // of a chip that was renamed, or 0
    const Release *dropped;        // the first that generates no code for it, or NULL
    bool is_undocumented;          // ptxas takes it in .target, but it is never to be suggested
    bool is_future;           // it is newer than the tables, and has the facts of their last target
    PtxVersion first_version; // the lowest .version that may name it
    unsigned warp_width, lane_mask_width;
    unsigned port_lanes;          // the size of the groups that fixes port warp code to; 0 means 32
    uint32_t static_shared_limit; // in bytes, like the next
    uint32_t constant_limit;
    uint32_t max_threads, max_registers;
    uint32_t max_threads_unbounded; // for a kernel without launch bounds

    // The entries that were written last come first.
    const ProfileMacro *macros;
    const InstructionSupport *instructions;
    const Substitute *substitutes;
    const Evidence *evidence;
    Strings route; // the steps of a port to it
} Target;

typedef VECTOR(const Target *) Targets;

// Does not change once loaded, so threads may share it.
typedef struct {
    Targets targets;                  // NVIDIA's, oldest first
    Targets profiles;                 // the others, which only --target can name
    VECTOR(const Release *) releases; // oldest first
    VECTOR(PtxVersion) versions;      // every .version that exists, oldest first
    PtxVersion first_unconfirmed;     // from this version on, no ptxas has confirmed the tables
} Catalog;

// The built-in profiles and releases.
Catalog *catalog_load(Arena *arena);
// Adds the profiles in `text` to `read`. Returns NULL, or what is wrong as "path:line: cause".
const char *profiles_read(const Catalog *catalog, Arena *arena, const char *path, Slice text,
                          Targets *read);

// In any letter case, and compute_86 as well as sm_86. NULL if there is none.
const Target *targets_find(const Targets *targets, Slice name);
const Target *catalog_find_target(const Catalog *catalog, Slice name);
Strings targets_names(Arena *arena, const Targets *targets);
// Those that a user is told of.
Targets catalog_listed_targets(const Catalog *catalog, Arena *arena);
// Whether the value of --target is a path rather than a name.
bool names_profile_file(Slice value);
const Release *catalog_find_release(const Catalog *catalog, Slice name);
// These stand in for what is newer than the catalog, such as "sm_130a" and "14.0". NULL for any
// other name.
const Target *catalog_future_target(const Catalog *catalog, Arena *arena, Slice name);
const Release *catalog_future_release(const Catalog *catalog, Arena *arena, Slice name);
const Release *catalog_newest_release(const Catalog *catalog);
// The oldest release that takes `version`. NULL if there is none.
const Release *catalog_first_release(const Catalog *catalog, PtxVersion version);

// The macros that the compiler predefines for the target's device code, each as "NAME=VALUE".
Strings target_macros(const Target *target, Arena *arena);
// Whether `target` has the features that the tables give to `architecture`.
bool target_has(const Target *target, Architecture architecture);
// Whether a module with this .target assembles for `gpu`.
bool target_runs_on(const Target *target, const Target *gpu);
// Whether the release takes `target` in a .target line, and whether it generates code for it.
bool release_knows(const Release *release, const Target *target);
bool release_generates(const Release *release, const Target *target);

// What the profile says of an instruction such as "add.cc.u32", or of a rule. NULL if nothing.
const InstructionSupport *target_support(const Target *target, Slice opcode);
const Substitute *target_substitute(const Target *target, Slice opcode);
const Evidence *target_evidence(const Target *target, RuleId rule);
const char *grade_name(Grade grade);

// Whether its warps, limits or instructions call for more than the checks for NVIDIA.
bool target_has_own_rules(const Target *target);
// Whether its warps are wider than NVIDIA's, and fixes keep the code in groups of 32 lanes.
bool target_keeps_groups(const Target *target);
// Whether the profile leaves a rule of the group wave64 on, and whether its toolchain was seen to
// behave as the rule says.
bool target_applies(const Target *target, RuleId rule);
bool target_has_observed(const Target *target, RuleId rule);
// Gives a finding of such a rule the profile's severity, and a note with the evidence.
void target_grade(const Target *target, Diagnostic *diagnostic);

#endif
