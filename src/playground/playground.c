#include "playground/playground.h"

#include "config.h"
#include "playground/query.h"

static json_t *answer_about(Query *query)
{
    Targets listed = catalog_listed_targets(query->setup.catalog, query->arena);
    json_t *targets = json_array();
    VECTOR_EACH (const Target *const, target, &listed)
        targets = value_appended(targets, json_pack("{s:s, s:s}", "name", (*target)->name,
                                                    "generation", (*target)->generation));
    return json_pack("{s:s, s:o}", "version", PACKAGE_VERSION, "targets", targets);
}

static json_t *answer_explain(Query *query)
{
    const char *name = json_string_value(member(query->message.params, "rule"));
    RuleId rule = name ? rule_find(slice_of(name)) : RULE_COUNT;
    return rule == RULE_COUNT
               ? json_null()
               : json_sprintf("%s\n\n%s", rule_get(rule)->summary, rule_get(rule)->explanation);
}

typedef struct {
    const char *name;
    Answer *answer;
    bool takes_text;
} Method;

static const Method METHODS[] = {
    {"about", answer_about},
    {"explain", answer_explain},
    {"fragments", answer_fragments},
    {"check", answer_check, true},
    {"repair", answer_repair, true},
    {"textDocument/completion", answer_as_server, true},
    {"textDocument/hover", answer_as_server, true},
};

// People paste a few instructions or one asm statement, so those are taken as --asm takes them.
static Language choose_language(const Source *source)
{
    Source nameless = *source;
    nameless.path = "";
    Language named = language_of_file(source), seen = language_of_snippet(&nameless);
    bool is_snippet = (named == LANGUAGE_PTX && seen == LANGUAGE_INSTRUCTIONS) ||
                      (named == LANGUAGE_SOURCE && seen == LANGUAGE_STATEMENTS);
    return is_snippet ? seen : named;
}

// Returns NULL, or what is wrong.
static const char *read_text(Query *query)
{
    Arena *arena = query->arena;
    const char *name, *option;
    Slice text;
    json_t *options, *value;
    if (json_unpack(query->message.params, "{s:s, s:s%, s:o}", "name", &name, "text", &text.bytes,
                    &text.length, "options", &options) != 0)
        return "the request needs a name, a text and options";
    query->options = options_default(query->setup.catalog);
    json_object_foreach(options, option, value)
    {
        const char *word = json_string_value(value);
        const char *problem = word ? options_set(&query->options, arena, option, word)
                                   : "the value of an option must be a string";
        if (problem)
            return problem;
        VECTOR_PUSH(arena, &query->setup.choices, (Setting){.key = option, .value = word});
    }
    query->source = source_from_text(arena, name, text);
    query->options.language = choose_language(query->source);
    query->buffer = (Buffer){.text = {.arena = arena}, .unit = UNIT_UTF16};
    buffer_replace(&query->buffer, span_at(0), text);
    return options_conflict(&query->options, arena);
}

static json_t *respond(Query *query)
{
    const RpcMessage *message = &query->message;
    if (message->error.code)
        return rpc_error(query->arena, message->id, message->error);
    for (const Method *method = METHODS; method < METHODS + COUNT_OF(METHODS); method++) {
        if (!message->id || !message->method || !string_equals(method->name, message->method))
            continue;
        const char *problem = method->takes_text ? read_text(query) : NULL;
        return problem
                   ? rpc_error(query->arena, message->id, (RpcError){RPC_INVALID_PARAMS, problem})
                   : rpc_result(message->id, method->answer(query));
    }
    return rpc_error(query->arena, message->id,
                     (RpcError){RPC_METHOD_NOT_FOUND, "there is no such request"});
}

typedef struct {
    const char *request;
    char *response;
    Query query;
} Exchange;

static void serve(Arena *arena, void *context)
{
    Exchange *exchange = context;
    // The page has no project, so no file of settings is looked for.
    exchange->query = (Query){arena, .setup = {catalog_load(arena), .config = "", .baseline = ""}};
    exchange->query.message = rpc_decode(arena, (Frame){slice_of(exchange->request)});
    Text response = {.arena = arena};
    value_write(&response, respond(&exchange->query));
    exchange->response = strdup(text_string(&response));
}

char *playground_answer(const char *request)
{
    Exchange exchange = {request};
    Arena *arena = arena_create(NULL);
    arena_try(arena, serve, &exchange);
    json_decref(exchange.query.message.root);
    arena_destroy(arena);
    return exchange.response;
}
