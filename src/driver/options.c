#include "driver/options.h"

#include <ctype.h>
#include <strings.h>

#include "base/file.h"
#include "base/spelling.h"

// The last comes first, so that copies of the options can share the list and still add to it.
struct SourceFlag {
    const SourceFlag *next;
    char letter;
    const char *text;
};

Options options_default(const Catalog *catalog)
{
    return (Options){.catalog = catalog, .rules = rule_set_default()};
}

static void append_flags(Toolchain *toolchain, Arena *arena, const SourceFlag *last)
{
    VECTOR(SourceFlag) reversed = {0};
    LIST_EACH (const SourceFlag, flag, last)
        VECTOR_PUSH(arena, &reversed, *flag);
    VECTOR_UNSHARE(arena, &toolchain->include_folders);
    VECTOR_UNSHARE(arena, &toolchain->macros);
    while (reversed.count) {
        SourceFlag flag = reversed.items[--reversed.count];
        if (flag.letter == 'I')
            VECTOR_PUSH(arena, &toolchain->include_folders, flag.text);
        else
            VECTOR_PUSH(arena, &toolchain->macros, (MacroFlag){flag.text, flag.letter == 'U'});
    }
}

Build options_build(const Options *options, Arena *arena, const CompileCommand *command)
{
    Build build = {.command = command, .targets = options->targets};
    if (command)
        build.toolchain = command->toolchain;
    if (command && !build.targets.count)
        build.targets = command->targets;
    if (options->flags)
        append_flags(&build.toolchain, arena, options->flags);
    build.toolchain.is_relocatable |= options->is_relocatable;
    return build;
}

Targets options_all_targets(const Options *options, Arena *arena)
{
    Targets all = options->builds.count ? (Targets){0} : options->targets;
    VECTOR_EACH (const Build, build, &options->builds)
        VECTOR_EACH (const Target *const, target, &build->targets)
            if (!targets_find(&all, slice_of((*target)->name)))
                VECTOR_PUSH(arena, &all, *target);
    return all;
}

bool options_judge_alike(const Options *first, const Options *second)
{
    return first->release == second->release &&
           memcmp(&first->rules, &second->rules, sizeof first->rules) == 0;
}

const char *options_unknown(Arena *arena, const char *kind, Slice name, const Strings *known,
                            const char *advice)
{
    Nearest nearest = {.written = name};
    VECTOR_EACH (const char *const, candidate, known)
        nearest_offer(&nearest, *candidate);
    const char *guess =
        nearest.best ? string_format(arena, " (did you mean %s?)", nearest.best) : "";
    return string_format(arena, "unknown %s \"%.*s\"%s; %s", kind, SLICE_ARGS(name), guess, advice);
}

static void keep_target(Options *options, Arena *arena, const Target *target)
{
    VECTOR_EACH (const Target *const, each, &options->targets)
        if (string_equals((*each)->name, target->name))
            return;
    VECTOR_UNSHARE(arena, &options->targets);
    VECTOR_PUSH(arena, &options->targets, target);
}

static const char *add_profile_file(Options *options, Arena *arena, const char *path)
{
    Slice text;
    const char *cause = file_read_text(arena, path, &text);
    if (cause)
        return string_format(arena, "cannot read the profile %s: %s", path, cause);
    Targets read = {0};
    const char *problem = profiles_read(options->catalog, arena, path, text, &read);
    for (uint32_t i = 0; !problem && i < read.count; i++)
        keep_target(options, arena, read.items[i]);
    return problem;
}

static const char *add_target(Options *options, Arena *arena, Slice name)
{
    if (names_profile_file(name))
        return add_profile_file(options, arena, slice_copy(arena, name));
    const Target *target = catalog_find_target(options->catalog, name);
    if (!target)
        target = catalog_future_target(options->catalog, arena, name);
    if (target) {
        keep_target(options, arena, target);
        return NULL;
    }
    Targets listed = catalog_listed_targets(options->catalog, arena);
    Strings known = targets_names(arena, &listed);
    return options_unknown(arena, "target", name, &known,
                           "`ptx-tidy targets` lists them, and a profile file's name ends in .ini");
}

static const char *set_release(Options *options, Arena *arena, Slice name)
{
    if (slice_is(name, "any")) {
        options->release = NULL;
        return NULL;
    }
    const Catalog *catalog = options->catalog;
    Slice rest = name;
    Slice major = slice_split(&rest, '.');
    Slice minor = slice_split(&rest, '.'); // an update, as in 12.4.1, changes nothing
    const char *plain = string_format(arena, "%.*s.%.*s", SLICE_ARGS(major), SLICE_ARGS(minor));
    const Release *release = catalog_find_release(catalog, slice_of(plain));
    if (!release)
        release = catalog_future_release(catalog, arena, slice_of(plain));
    if (!release)
        return string_format(arena, "unknown CUDA release \"%.*s\"; give one from %s on, as X.Y",
                             SLICE_ARGS(name), catalog->releases.items[0]->name);
    options->release = release;
    return NULL;
}

static const char *choose_rule(Options *options, Arena *arena, Slice name, bool enabled)
{
    if (rule_set_choose(&options->rules, name, enabled))
        return NULL;
    Strings known = {0};
    for (RuleId id = 0; id < RULE_COUNT; id++)
        VECTOR_PUSH(arena, &known, rule_get(id)->name);
    for (RuleGroup group = 0; group < GROUP_COUNT; group++)
        VECTOR_PUSH(arena, &known, rule_group_name(group));
    return options_unknown(arena, "rule or group", name, &known, "`ptx-tidy rules` lists them");
}

static const char *enable_rule(Options *options, Arena *arena, Slice name)
{
    return choose_rule(options, arena, name, true);
}

static const char *disable_rule(Options *options, Arena *arena, Slice name)
{
    return choose_rule(options, arena, name, false);
}

static void add_flag(Options *options, Arena *arena, char letter, Slice text)
{
    SourceFlag flag = {options->flags, letter, slice_copy(arena, text)};
    options->flags = arena_copy(arena, &flag, sizeof flag);
}

static const char *add_include_folder(Options *options, Arena *arena, Slice path)
{
    if (!path.length)
        return "the name of an include folder is empty";
    add_flag(options, arena, 'I', path);
    return NULL;
}

static const char *add_macro(Options *options, Arena *arena, char letter, Slice text)
{
    if (!text.length || !(isalpha((unsigned char)*text.bytes) || *text.bytes == '_'))
        return string_format(arena, "expected the name of a macro, not \"%.*s\"", SLICE_ARGS(text));
    add_flag(options, arena, letter, text);
    return NULL;
}

static const char *define_macro(Options *options, Arena *arena, Slice text)
{
    return add_macro(options, arena, 'D', text);
}

static const char *undefine_macro(Options *options, Arena *arena, Slice name)
{
    return add_macro(options, arena, 'U', name);
}

static const char *set_switch(bool *field, Arena *arena, Slice value)
{
    static const char *const NO_THEN_YES[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    const char *word = slice_copy(arena, value);
    for (size_t i = 0; i < COUNT_OF(NO_THEN_YES); i++) {
        if (strcasecmp(word, NO_THEN_YES[i]) == 0) {
            *field = i % 2;
            return NULL;
        }
    }
    return string_format(arena, "expected yes or no, not \"%s\"", word);
}

static const char *set_relocatable(Options *options, Arena *arena, Slice value)
{
    return set_switch(&options->is_relocatable, arena, value);
}

static const char *set_no_warnings(Options *options, Arena *arena, Slice value)
{
    return set_switch(&options->hides_warnings, arena, value);
}

static const char *set_verbose(Options *options, Arena *arena, Slice value)
{
    return set_switch(&options->is_verbose, arena, value);
}

static const char *add_launch(Options *options, Arena *arena, const char *option, Slice value)
{
    return given_launch_add(arena, &options->launches, NULL, option + strlen("--"),
                            slice_copy(arena, value), option);
}

static const char *set_block(Options *options, Arena *arena, Slice value)
{
    return add_launch(options, arena, "--block", value);
}

static const char *set_cluster(Options *options, Arena *arena, Slice value)
{
    return add_launch(options, arena, "--cluster", value);
}

static const char *set_shared(Options *options, Arena *arena, Slice value)
{
    return add_launch(options, arena, "--shared", value);
}

static const char *add_parameter(Options *options, Arena *arena, Slice value)
{
    return add_launch(options, arena, "--param", value);
}

typedef struct {
    const char *name;
    const char *(*set)(Options *options, Arena *arena, Slice value);
    bool takes_list;
} Setter;

static const Setter SETTERS[] = {
    {"target", add_target, true},
    {"cuda", set_release, false},
    {"relocatable", set_relocatable, false},
    {"enable", enable_rule, true},
    {"disable", disable_rule, true},
    {"no-warnings", set_no_warnings, false},
    {"include", add_include_folder, false},
    {"define", define_macro, false},
    {"undefine", undefine_macro, false},
    {"block", set_block, false},
    {"cluster", set_cluster, false},
    {"shared", set_shared, false},
    {"param", add_parameter, true},
    {"verbose", set_verbose, false},
};

static const char *apply(const Setter *setter, Options *options, Arena *arena, Slice value)
{
    if (!setter->takes_list)
        return setter->set(options, arena, value);
    Options changed = *options;
    do {
        const char *problem = setter->set(&changed, arena, slice_trim(slice_split(&value, ',')));
        if (problem)
            return problem;
    } while (value.length);
    *options = changed;
    return NULL;
}

const char *options_set(Options *options, Arena *arena, const char *name, const char *value)
{
    Strings known = {0};
    for (const Setter *setter = SETTERS; setter < SETTERS + COUNT_OF(SETTERS); setter++) {
        if (string_equals(name, setter->name))
            return apply(setter, options, arena, slice_of(value));
        VECTOR_PUSH(arena, &known, setter->name);
    }
    return options_unknown(arena, "option", slice_of(name), &known,
                           string_format(arena, "there are %s", string_join(arena, &known, "and")));
}

const char *options_conflict(const Options *options, Arena *arena)
{
    const Release *release = options->release;
    VECTOR_EACH (const Target *const, each, &options->targets) {
        const Target *target = *each;
        if (!release || release_generates(release, target))
            continue;
        if (target->is_undocumented)
            return string_format(arena, "no CUDA release generates code for %s", target->name);
        if (target->is_future)
            return string_format(arena, "CUDA %s does not know %s", release->name, target->name);
        if (release_knows(release, target))
            return string_format(arena, "CUDA %s generates no code for %s, which CUDA %s dropped",
                                 release->name, target->name, target->dropped->name);
        return string_format(arena, "CUDA %s does not know %s, which came with CUDA %s",
                             release->name, target->name,
                             catalog_first_release(options->catalog, target->first_version)->name);
    }
    return NULL;
}

RuleSet options_rules_for(const Options *options, Language language)
{
    RuleSet rules = options->rules;
    if (language != LANGUAGE_PTX || options->skips_kernels) {
        rule_set_choose(&rules, slice_of(rule_group_name(GROUP_CONCURRENCY)), false);
        rule_set_choose(&rules, slice_of(rule_group_name(GROUP_PERFORMANCE)), false);
    }
    return rules;
}

void options_keep_enabled(const Options *options, Diagnostics *diagnostics)
{
    VECTOR_FILTER(Diagnostic *const, diagnostic, &diagnostics->found,
                  options->rules.enabled[(*diagnostic)->rule] &&
                      !(options->hides_warnings && (*diagnostic)->severity == SEVERITY_WARNING));
}
