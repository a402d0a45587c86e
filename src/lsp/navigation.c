// From a name to its declaration, and to its other mentions; from an instruction to its source.
#include "driver/last_build.h"
#include "lsp/session.h"

static json_t *find_source_line(const Call *call)
{
    const Options *options = &project_setup(call, call->document)->options;
    Location origin = last_build_origin(call->server->workspace, options,
                                        document_source(call->document, call->arena), call->offset);
    return origin.source ? location_on_disk(call, origin) : json_null();
}

json_t *handle_definition(Call *call)
{
    const View *view = document_view(call->document);
    const Declaration *declaration = view_mention_at(view, call->offset).declaration;
    if (declaration)
        return document_location(call->document, declaration_place(view, declaration));
    return call->document->is_ptx ? find_source_line(call) : json_null();
}

// Where the document mentions the name at the cursor. Returns false if there is none.
static bool find_places(const Call *call, bool includes_declaration, Spans *places)
{
    const View *view = document_view(call->document);
    Mention mention = view_mention_at(view, call->offset);
    if (!mention.declaration)
        return false;
    Span declared = declaration_place(view, mention.declaration);
    Spans spans = view_mentions(view, call->arena, mention);
    VECTOR_EACH (const Span, span, &spans)
        if (includes_declaration || view_place(view, *span).start != declared.start)
            VECTOR_PUSH(call->arena, places, view_place(view, *span));
    if (includes_declaration && mention.declaration->operand)
        VECTOR_PUSH(call->arena, places, declared);
    return true;
}

json_t *handle_references(Call *call)
{
    Spans places = {0};
    if (!find_places(call, json_is_true(member(call->params, "context.includeDeclaration")),
                     &places))
        return json_null();
    json_t *locations = json_array();
    VECTOR_EACH (const Span, place, &places)
        locations = value_appended(locations, document_location(call->document, *place));
    return locations;
}

json_t *handle_highlight(Call *call)
{
    Spans places = {0};
    if (!find_places(call, true, &places))
        return json_null();
    json_t *highlights = json_array();
    VECTOR_EACH (const Span, place, &places)
        highlights = value_appended(
            highlights, json_pack("{s:o}", "range", buffer_range(&call->document->buffer, *place)));
    return highlights;
}
