#include "driver/given_launch.h"

#include "base/demangle.h"
#include "base/os.h"

struct GivenLaunch {
    const GivenLaunch *next;
    const char *kernels;
    Launch launch;
};

// People and demanglers put different blanks among template arguments.
static const char *without_blanks(Arena *arena, const char *start, const char *end)
{
    Text text = {.arena = arena};
    for (; start < end; start++)
        if (*start != ' ')
            text_append_char(&text, *start);
    return text_string(&text);
}

const char *given_launch_add(Arena *arena, const GivenLaunch **list, const char *kernels,
                             const char *key, const char *text, const char *origin)
{
    GivenLaunch given = {*list};
    if (kernels)
        given.kernels = without_blanks(arena, kernels, strchr(kernels, '\0'));
    const char *problem = launch_set(arena, &given.launch, key, text, origin);
    if (!problem)
        *list = arena_copy(arena, &given, sizeof given);
    return problem;
}

// The name in the PTX, and the C++ name with or without its namespaces, template arguments and
// parameters.
static Strings list_names(Arena *arena, const char *kernel)
{
    Strings names = {0}, starts = {0}, ends = {0};
    const char *at = demangle_all(arena, kernel);
    VECTOR_PUSH(arena, &starts, at);
    for (int depth = 0; *at; at++) {
        if (!depth && (*at == ' ' || (*at == ':' && at[1] != ':')))
            VECTOR_PUSH(arena, &starts, at + 1);
        if (!depth && (*at == '<' || *at == '('))
            VECTOR_PUSH(arena, &ends, at);
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
    VECTOR_PUSH(arena, &ends, at);
    VECTOR_PUSH(arena, &names, kernel);
    VECTOR_EACH (const char *const, start, &starts)
        VECTOR_EACH (const char *const, end, &ends)
            if (*end > *VECTOR_LAST(&starts))
                VECTOR_PUSH(arena, &names, without_blanks(arena, *start, *end));
    return names;
}

static bool matches_any(const char *pattern, const Strings *names)
{
    VECTOR_EACH (const char *const, name, names)
        if (os_matches(pattern, *name))
            return true;
    return false;
}

Launch given_launch_of(Arena *arena, const GivenLaunch *list, const char *kernel)
{
    Launch launch = {0};
    Strings names = {0};
    LIST_EACH (const GivenLaunch, given, list) {
        if (given->kernels && !names.count)
            names = list_names(arena, kernel);
        if (!given->kernels || matches_any(given->kernels, &names))
            launch_complete(arena, &launch, &given->launch);
    }
    return launch;
}
