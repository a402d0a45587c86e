// Reads the command line.
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

#include "cli/command.h"

enum {
    OPTION_OF_CHECK = 256, // one that options_set() takes by its name
    OPTION_ASM,
    OPTION_AT_SOURCE,
    OPTION_CLIENT_PROCESS,
    OPTION_COLOR,
    OPTION_DIFF,
    OPTION_FIX,
    OPTION_GPU_NAME,
    OPTION_LINK,
    OPTION_MAX_ERRORS,
    OPTION_NO_AT_SOURCE,
    OPTION_STDIO,
    OPTION_VERSION,
    OPTION_WRITE_BASELINE,
    OPTION_STORED, // and beyond
};

// For an option that only sets a member of Arguments: a string to its value, or else a bool.
#define STORE(member) (OPTION_STORED + (int)offsetof(Arguments, member))

// The "-" has operands returned in their place, and the ":" leaves the messages to us.
static const char SHORT_OPTIONS[] = "-:cD:hI:j:p:U:vw";

static const struct option LONG_OPTIONS[] = {
    {"arch", required_argument, NULL, OPTION_GPU_NAME},
    {"asm", required_argument, NULL, OPTION_ASM},
    {"at-source", no_argument, NULL, OPTION_AT_SOURCE},
    {"baseline", required_argument, NULL, STORE(request.setup.baseline)},
    {"binaries", no_argument, NULL, STORE(request.takes_binaries)},
    {"block", required_argument, NULL, OPTION_OF_CHECK},
    {"clientProcessId", required_argument, NULL, OPTION_CLIENT_PROCESS},
    {"cluster", required_argument, NULL, OPTION_OF_CHECK},
    {"color", required_argument, NULL, OPTION_COLOR},
    {"config", required_argument, NULL, STORE(request.setup.config)},
    {"cuda", required_argument, NULL, OPTION_OF_CHECK},
    {"diff", no_argument, NULL, OPTION_DIFF},
    {"disable", required_argument, NULL, OPTION_OF_CHECK},
    {"enable", required_argument, NULL, OPTION_OF_CHECK},
    {"fail", no_argument, NULL, STORE(fails_build)},
    {"fix", no_argument, NULL, OPTION_FIX},
    {"format", required_argument, NULL, STORE(format_name)},
    {"gpu-name", required_argument, NULL, OPTION_GPU_NAME},
    {"help", no_argument, NULL, 'h'},
    {"jobs", required_argument, NULL, 'j'},
    {"keep-ptx", no_argument, NULL, STORE(keeps_ptx)},
    {"link", no_argument, NULL, OPTION_LINK},
    {"max-errors", required_argument, NULL, OPTION_MAX_ERRORS},
    {"no-at-source", no_argument, NULL, OPTION_NO_AT_SOURCE},
    {"no-warnings", no_argument, NULL, 'w'},
    {"param", required_argument, NULL, OPTION_OF_CHECK},
    {"relocatable", no_argument, NULL, 'c'},
    {"shared", required_argument, NULL, OPTION_OF_CHECK},
    {"stdin-filename", required_argument, NULL, STORE(request.stdin_name)},
    {"stdio", no_argument, NULL, OPTION_STDIO},
    {"target", required_argument, NULL, OPTION_OF_CHECK},
    {"unsafe-fixes", no_argument, NULL, STORE(request.allows_unsafe_fixes)},
    {"verbose", no_argument, NULL, 'v'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"Werror", no_argument, NULL, STORE(request.warnings_fail)},
    {"write-baseline", required_argument, NULL, OPTION_WRITE_BASELINE},
    {0},
};

static const struct {
    const char *name;
    Command *command;
    bool takes_operands;
} COMMANDS[] = {
    {"explain", command_explain, true},
    {"requires", command_requires, true},
    {"lsp", command_lsp},
    {"port", command_port, true},
    {"rules", command_rules},
    {"targets", command_targets},
    {"wrap", command_wrap, true},
};

static const char *read_count(Request *request, const char *option, uint32_t *count)
{
    char *end;
    errno = 0;
    unsigned long value = strtoul(optarg, &end, 10);
    if (optarg[0] < '0' || optarg[0] > '9' || *end || errno || value > UINT32_MAX)
        return string_format(request->arena, "%s needs a number, not \"%s\"", option, optarg);
    *count = (uint32_t)value;
    return NULL;
}

static const char *read_format(Arguments *arguments)
{
    Request *request = &arguments->request;
    request->format = format_find(arguments->format_name);
    if (request->format)
        return NULL;
    Strings names = format_names(request->arena);
    return string_format(request->arena, "--format needs %s, not \"%s\"",
                         string_join(request->arena, &names, "or"), arguments->format_name);
}

static const char *read_colour(Arguments *arguments)
{
    Request *request = &arguments->request;
    static const char *const NAMES[] = {
        [COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never"};
    for (arguments->colour = 0; arguments->colour < COUNT_OF(NAMES); arguments->colour++)
        if (string_equals(optarg, NAMES[arguments->colour]))
            return NULL;
    return string_format(request->arena, "--color needs auto, always or never, not \"%s\"", optarg);
}

static void add_operand(Arguments *arguments, const char *operand)
{
    Request *request = &arguments->request;
    bool may_be_command = arguments->command == command_check && !request->operands.count;
    for (size_t i = 0; may_be_command && i < COUNT_OF(COMMANDS); i++) {
        if (string_equals(operand, COMMANDS[i].name)) {
            arguments->command = COMMANDS[i].command;
            return;
        }
    }
    VECTOR_PUSH(request->arena, &request->operands, operand);
}

// It is kept as well, to be applied again on top of each file's configuration.
static const char *choose(Request *request, const char *name, const char *value)
{
    VECTOR_PUSH(request->arena, &request->setup.choices, (Setting){.key = name, .value = value});
    return options_set(&request->options, request->arena, name, value);
}

static const char *read_path(Request *request, const char *option, const char **path)
{
    *path = optarg;
    return *optarg ? NULL : string_format(request->arena, "%s needs a path", option);
}

// Those that nothing can be wrong with.
static void note_option(Arguments *arguments, int option)
{
    Request *request = &arguments->request;
    switch (option) {
    case OPTION_ASM:
        request->snippet = request->snippet
                               ? string_format(request->arena, "%s\n%s", request->snippet, optarg)
                               : optarg;
        break;
    case OPTION_AT_SOURCE:
    case OPTION_NO_AT_SOURCE:
        request->at_source = option == OPTION_AT_SOURCE ? AT_SOURCE_ALWAYS : AT_SOURCE_NEVER;
        break;
    case 'v':
        request->is_verbose = true;
        break;
    case OPTION_FIX:
        request->fix_mode = MAX(request->fix_mode, FIX_IN_PLACE);
        break;
    case OPTION_DIFF:
        request->fix_mode = FIX_AS_PATCH;
        break;
    case OPTION_STDIO: // editors pass it to language servers, and ours knows no other way
        break;
    case 'h':
        arguments->command = command_help;
        break;
    case OPTION_VERSION:
        arguments->command = command_version;
        break;
    default:
        if (option < OPTION_STORED)
            add_operand(arguments, optarg);
        else if (optarg)
            *(const char **)((char *)arguments + option - OPTION_STORED) = optarg;
        else
            *(bool *)((char *)arguments + option - OPTION_STORED) = true;
    }
}

static const char *read_option(Arguments *arguments, int option, const char *long_name)
{
    Request *request = &arguments->request;
    switch (option) {
    case OPTION_OF_CHECK:
        return choose(request, long_name, optarg);
    case OPTION_GPU_NAME:
        return choose(request, "target", optarg);
    case 'I':
        return choose(request, "include", optarg);
    case 'D':
        return choose(request, "define", optarg);
    case 'U':
        return choose(request, "undefine", optarg);
    case OPTION_LINK:
        request->links = true;
        return choose(request, "relocatable", "yes");
    case 'c':
        return choose(request, "relocatable", "yes");
    case 'w':
        return choose(request, "no-warnings", "yes");
    case 'p':
        return read_path(request, "-p", &request->setup.database);
    case OPTION_WRITE_BASELINE:
        return read_path(request, "--write-baseline", &request->new_baseline);
    case OPTION_COLOR:
        return read_colour(arguments);
    case OPTION_MAX_ERRORS:
        return read_count(request, "--max-errors", &request->max_errors);
    case OPTION_CLIENT_PROCESS:
        return read_count(request, "--clientProcessId", &arguments->client_process);
    case 'j':
        return read_count(request, "-j", &request->jobs);
    default:
        note_option(arguments, option);
    }
    return NULL;
}

// The option's name as it is written, without dashes or a value.
static Slice written_name(const char *argument)
{
    Slice rest = slice_of(argument + strspn(argument, "-"));
    return slice_split(&rest, '=');
}

static const char *refuse_option(Arena *arena, const char *argument, bool lacks_value)
{
    Strings known = {0};
    for (const struct option *option = LONG_OPTIONS; option->name; option++) {
        if (!lacks_value && slice_is(written_name(argument), option->name))
            return string_format(arena, "--%s takes no value", option->name);
        VECTOR_PUSH(arena, &known, string_format(arena, "--%s", option->name));
    }
    if (lacks_value)
        return string_format(arena, "%s needs a value", argument);
    Slice rest = slice_of(argument);
    return options_unknown(arena, "option", slice_split(&rest, '='), &known,
                           "`ptx-tidy --help` lists them");
}

static const char *check_operands(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    for (size_t i = 0; request->operands.count && i < COUNT_OF(COMMANDS); i++)
        if (arguments->command == COMMANDS[i].command && !COMMANDS[i].takes_operands)
            return string_format(request->arena, "%s takes no argument, but got \"%s\"",
                                 COMMANDS[i].name, request->operands.items[0]);
    return NULL;
}

static const char *check_wrapping(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    if (arguments->command != command_wrap)
        return arguments->fails_build ? "--fail is for wrap; any other check fails on errors anyway"
               : arguments->keeps_ptx ? "--keep-ptx is for wrap"
                                      : NULL;
    if (!request->operands.count)
        return "wrap needs a compiler and its arguments, as in `ptx-tidy wrap nvcc -c kernel.cu`";
    if (request->fix_mode || request->new_baseline || request->setup.database)
        return "wrap cannot go with --fix, --diff, --write-baseline or -p; run those by themselves";
    return NULL;
}

static const char *check_agreement(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    if (check_wrapping(arguments))
        return check_wrapping(arguments);
    if (request->at_source == AT_SOURCE_ALWAYS && request->fix_mode)
        return "--at-source cannot go with --fix or --diff; name the sources to fix them";
    if (request->snippet && (request->operands.count || request->setup.database))
        return "--asm cannot go with files or -p; put its text in quotes if it has spaces";
    if (request->new_baseline && request->fix_mode == FIX_AS_PATCH)
        return "--write-baseline cannot go with --diff, which writes nothing";
    const char *conflict = options_conflict(&request->options, request->arena);
    return conflict ? conflict : check_operands(arguments);
}

const char *arguments_parse(Arguments *arguments, int argc, char **argv)
{
    Request *request = &arguments->request;
    arguments->command = command_check;
    request->options = options_default(catalog_load(request->arena));
    request->setup.catalog = request->options.catalog;
    request->format = &FORMAT_TEXT;
    arguments->format_name = FORMAT_TEXT.name;
    request->max_errors = UINT32_MAX;
    request->stdin_name = "<stdin>";

    // What follows the compiler is the compiler's.
    while (arguments->command != command_wrap || !request->operands.count) {
        const char *argument = argv[optind];
        int index = -1;
        optarg = NULL;
        int option = getopt_long_only(argc, argv, SHORT_OPTIONS, LONG_OPTIONS, &index);
        if (option == -1)
            break;
        const char *long_name = index < 0 ? NULL : LONG_OPTIONS[index].name;
        // An abbreviation that works today would break when an option is added.
        if (option == '?' || option == ':' ||
            (long_name && !slice_is(written_name(argument), long_name)))
            return refuse_option(request->arena, argument, option == ':' && !strchr(argument, '='));
        const char *problem = read_option(arguments, option, long_name);
        if (problem || arguments->command == command_help || arguments->command == command_version)
            return problem;
    }
    // The porting report has formats of its own.
    const char *problem = arguments->command == command_port ? NULL : read_format(arguments);
    if (problem)
        return problem;
    if (request->max_errors == UINT32_MAX)
        request->max_errors = request->format->most_results ? 0 : REPORT_DEFAULT_LIMIT;
    while (optind < argc)
        VECTOR_PUSH(request->arena, &request->operands, argv[optind++]);
    if (request->new_baseline)
        request->setup.baseline = "";
    return check_agreement(arguments);
}
