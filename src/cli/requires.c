// The requires command: what each file needs, and what they need together.
#include "cli/command.h"
#include "driver/analysis.h"
#include "driver/plan.h"
#include "driver/requirements.h"
#include "driver/sources.h"
#include "report/display.h"
#include "report/json_value.h"

enum { SHORTEST_RUN = 3, LONGEST_QUOTE = 72 };

// "sm_20 to sm_75, sm_90a or sm_100 and later", by their places among the candidates.
static const char *name_targets(Arena *arena, const Targets *targets, const Requirements *found,
                                const char *conjunction)
{
    const Targets *candidates = &found->candidates;
    const Target *const *all = candidates->items;
    Strings parts = {0};
    for (uint32_t first = 0, end; first < candidates->count; first = MAX(end, first + 1)) {
        end = first;
        while (end < candidates->count && targets_find(targets, slice_of(all[end]->name)))
            end++;
        if (end == first)
            continue;
        if (found->has_chosen_targets || end - first < SHORTEST_RUN ||
            all[first]->architecture.suffix) {
            end = first + 1;
            VECTOR_PUSH(arena, &parts, all[first]->name);
        } else if (end == candidates->count) {
            VECTOR_PUSH(arena, &parts, all[first]->name);
            VECTOR_PUSH(arena, &parts, "later");
        } else {
            VECTOR_PUSH(arena, &parts,
                        string_format(arena, "%s to %s", all[first]->name, all[end - 1]->name));
        }
    }
    return string_join(arena, &parts, conjunction);
}

static void write_verdict(Text *out, const Requirements *found)
{
    const Demand *least = found->least;
    if (!least) {
        text_append_string(out, "  no target takes it all\n");
        return;
    }
    Targets targets = {0};
    VECTOR_EACH (const Demand, demand, &found->demands)
        VECTOR_PUSH(out->arena, &targets, demand->target);
    text_format(out, "  targets   %s\n", name_targets(out->arena, &targets, found, "or"));
    const char *where =
        targets.count > 1 ? string_format(out->arena, ", on %s", least->target->name) : "";
    if (least->version)
        text_format(out, "  .version  %u.%u%s\n", VERSION_ARGS(least->version), where);
    text_format(out, "  CUDA      %s or later%s\n", least->release->name, where);
}

static void write_cause(Text *out, Source *source, Span span, const char *effect)
{
    uint32_t line = source_line(source, span.start);
    Slice text = slice_trim(source_slice(source, source_line_span(source, line)));
    bool is_cut = text.length > LONGEST_QUOTE;
    text_append_string(out, "  ");
    display_string(out, source->path);
    text_format(out, ":%u: %s\n      ", line, effect);
    display_lines(out, (Slice){text.bytes, is_cut ? LONGEST_QUOTE : text.length});
    text_append_string(out, is_cut ? "...\n" : "\n");
}

static Targets targets_of(Arena *arena, const Requirements *found, const FunctionNeeds *function)
{
    Targets targets = {0};
    for (uint32_t i = 0; i < MIN(found->candidates.count, MOST_TARGETS); i++)
        if (!(function->refused & target_bit(i)))
            VECTOR_PUSH(arena, &targets, found->candidates.items[i]);
    return targets;
}

// The target that takes the function with the oldest release. It is NULL if none takes it.
static Demand least_demand(const Requirements *found, const FunctionNeeds *function)
{
    Demand least = {0};
    for (uint32_t i = 0; i < MIN(found->candidates.count, MOST_TARGETS); i++) {
        const Target *target = found->candidates.items[i];
        const Release *release = catalog_first_release(
            found->catalog, MAX(function->versions[i], target->first_version));
        if (!(function->refused & target_bit(i)) &&
            (!least.target || release->number < least.release->number))
            least = (Demand){target, 0, release};
    }
    return least;
}

static void write_function(Text *out, const Requirements *found, const FunctionNeeds *function)
{
    Targets targets = targets_of(out->arena, found, function);
    text_append_string(out, "  ");
    display_string(out, function->name);
    text_format(out, ": %s\n      ",
                targets.count ? name_targets(out->arena, &targets, found, "or") : "no target");
    Demand least = least_demand(found, function);
    if (least.target)
        text_format(out, "CUDA %s or later%s%s\n      ", least.release->name,
                    targets.count > 1 ? ", on " : "", targets.count > 1 ? least.target->name : "");
    display_string(out, function->path);
    text_format(out, ":%u: ", function->position.line);
    display_lines(out, (Slice){function->text, MIN(strlen(function->text), LONGEST_QUOTE)});
    text_append_string(out, strlen(function->text) > LONGEST_QUOTE ? "...\n" : "\n");
}

static void write_text(Text *out, Source *source, const Requirements *found)
{
    Arena *arena = out->arena;
    display_string(out, source->path);
    text_append_string(out, found->is_module
                                ? "\n"
                                : ": its inline PTX, as far as its guards let it be compiled\n");
    write_verdict(out, found);
    VECTOR_EACH (const Obstacle, obstacle, &found->obstacles)
        write_cause(out, source, obstacle->span,
                    string_format(arena, "rules out %s",
                                  name_targets(arena, &obstacle->targets, found, "and")));
    const Demand *least = found->least;
    if (least && found->forcing.end)
        write_cause(out, source, found->forcing,
                    least->version
                        ? string_format(arena, "needs .version %u.%u", VERSION_ARGS(least->version))
                        : string_format(arena, "needs CUDA %s", least->release->name));
    else if (least)
        text_format(out, "  nothing older has %s\n", least->target->name);
    VECTOR_EACH (FunctionNeeds *const, function, &found->needs.functions)
        if ((*function)->refused)
            write_function(out, found, *function);
    if (found->other_errors)
        text_format(out, "  %zu error%s left out, which no target would lift; run a check first\n",
                    found->other_errors, plural(found->other_errors));
}

static json_t *demand_value(Arena *arena, const Demand *demand)
{
    if (!demand)
        return json_null();
    const char *version = string_format(arena, "%u.%u", VERSION_ARGS(demand->version));
    return json_pack("{ss ss? ss}", "target", demand->target->name, "ptx",
                     demand->version ? version : NULL, "cuda", demand->release->name);
}

static json_t *verdict_value(Arena *arena, json_t *object, const Requirements *found)
{
    json_t *demands = json_array();
    VECTOR_EACH (const Demand, demand, &found->demands)
        demands = value_appended(demands, demand_value(arena, demand));
    return value_with(value_with(object, "lowest", demand_value(arena, found->least)), "targets",
                      demands);
}

static json_t *place_value(Source *source, Span span)
{
    Position position = source_position(source, span.start);
    return json_pack("{sI sI}", "line", (json_int_t)position.line, "column",
                     (json_int_t)position.column);
}

static json_t *function_value(Arena *arena, Source *source, const Requirements *found,
                              const FunctionNeeds *function)
{
    Targets targets = targets_of(arena, found, function);
    Strings names = targets_names(arena, &targets);
    json_t *object = value_with(place_value(source, function->span), "name",
                                value_string(arena, function->name));
    Demand least = least_demand(found, function);
    json_t *statement = function->refused
                            ? json_pack("{so sI sI}", "file", value_string(arena, function->path),
                                        "line", (json_int_t)function->position.line, "column",
                                        (json_int_t)function->position.column)
                            : json_null();
    object = value_with(value_with(object, "targets", value_strings(arena, &names)), "decided_by",
                        statement);
    return value_with(object, "lowest", demand_value(arena, least.target ? &least : NULL));
}

static void write_json(Text *out, Source *source, const Requirements *found)
{
    Arena *arena = out->arena;
    json_t *obstacles = json_array();
    VECTOR_EACH (const Obstacle, obstacle, &found->obstacles) {
        Strings names = targets_names(arena, &obstacle->targets);
        obstacles = value_appended(obstacles, value_with(place_value(source, obstacle->span),
                                                         "targets", value_strings(arena, &names)));
    }
    json_t *file = value_with(json_object(), "file", value_string(arena, source->path));
    file = value_with(verdict_value(arena, file, found), "obstacles", obstacles);
    json_t *functions = json_array();
    VECTOR_EACH (FunctionNeeds *const, function, &found->needs.functions)
        functions = value_appended(functions, function_value(arena, source, found, *function));
    file = value_with(file, "functions", functions);
    file = value_with(file, "forced_by",
                      found->least && found->forcing.end ? place_value(source, found->forcing)
                                                         : json_null());
    value_write(out,
                value_with(file, "other_errors", json_integer((json_int_t)found->other_errors)));
}

// Keeps the targets that take the file too, each with the higher of the two demands.
static void narrow(Arena *arena, Requirements *together, const Requirements *file, bool is_first)
{
    if (is_first) {
        VECTOR_EACH (const Target *const, target, &file->candidates)
            VECTOR_PUSH(arena, &together->candidates, *target);
        VECTOR_EACH (const Demand, demand, &file->demands)
            VECTOR_PUSH(arena, &together->demands, *demand);
    }
    together->has_chosen_targets |= file->has_chosen_targets;
    uint32_t kept = 0;
    together->least = NULL;
    VECTOR_EACH (const Demand, ours, &together->demands) {
        VECTOR_EACH (const Demand, theirs, &file->demands) {
            if (!string_equals(theirs->target->name, ours->target->name))
                continue;
            Demand *both = &together->demands.items[kept++];
            *both = (Demand){ours->target, MAX(ours->version, theirs->version),
                             ours->release->number > theirs->release->number ? ours->release
                                                                             : theirs->release};
            if (!together->least || both->release->number < together->least->release->number)
                together->least = both;
        }
    }
    together->demands.count = kept;
}

static void write_ending(Text *out, const Request *request, const Requirements *together,
                         size_t files)
{
    if (request->format == &FORMAT_JSON) {
        text_append_string(out, "],\n \"together\": ");
        value_write(out, verdict_value(out->arena, json_object(), together));
        text_append_string(out, "}\n");
    } else if (files > 1) {
        text_format(out, "\nAll %zu files\n", files);
        write_verdict(out, together);
    }
}

ExitStatus command_requires(const Arguments *arguments)
{
    Request copy = arguments->request;
    copy.output = console_output(stdout);
    const Request *request = &copy;
    bool is_json = request->format == &FORMAT_JSON;
    if (!is_json && request->format != &FORMAT_TEXT)
        return console_fail(request->arena, "requires writes --format=text or --format=json");
    Plan plan = plan_create(request);
    HeaderCache *cache = header_cache_create(request->arena);
    Requirements together = {0};
    size_t files = 0;
    console_write(stdout, slice_of(is_json ? "{\"version\": 1,\n \"files\": [" : ""));
    VECTOR_EACH (PlannedFile *const, file, &plan.files) {
        Text out = {.arena = arena_create_child(request->arena)};
        const char *problem;
        Source *source = plan_read(&plan, *file, out.arena, &problem);
        const char *cause = NULL;
        if (source) {
            (*file)->options.cache = cache;
            (*file)->options.skips_kernels = true;
            (*file)->options.language = plan_language(*file, source);
            cause = analysis_run_verdict(&(*file)->options, source).skip_cause;
        }
        if (cause) {
            plan_skip(&plan, source->path, (*file)->origin, cause);
        } else if (source) {
            plan_cover(&plan, source->path);
            Requirements found = requirements_find(&(*file)->options, source);
            text_append_string(&out, !files ? "" : is_json ? ",\n  " : "\n");
            if (is_json)
                write_json(&out, source, &found);
            else
                write_text(&out, source, &found);
            console_write(stdout, text_slice(&out));
            narrow(request->arena, &together, &found, files++ == 0);
            plan.status =
                MAX(plan.status, found.other_errors || !found.least ? EXIT_FINDINGS : EXIT_CLEAN);
        } else {
            plan_fail(&plan, "%s", problem);
        }
        arena_destroy(out.arena);
    }
    plan_conclude(&plan);
    Text ending = {.arena = request->arena};
    write_ending(&ending, request, &together, files);
    console_write(stdout, text_slice(&ending));
    return plan.status;
}
