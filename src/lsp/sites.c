// Makes the view of a file in Python, Rust or another host language. Each template becomes a PTX
// function. Only what the file spells out is kept, once and in the order of the text, so that every
// byte of the view has a place of its own.
#include "host/hosts.h"
#include "lsp/view.h"

static uint32_t start_of(const Site *site)
{
    VECTOR_EACH (const Origin, origin, &site->template.origins)
        if (!origin->is_indirect)
            return origin->location.span.start;
    return UINT32_MAX;
}

static int compare_sites(const void *first, const void *second)
{
    return span_compare(span_at(start_of(first)), span_at(start_of(second)));
}

static uint32_t written_end(const View *view)
{
    return view->literals.count ? VECTOR_LAST(&view->literals)->end : 0;
}

// What nobody wrote gets a place just behind the last literal, where no cursor counts as inside.
static void add_unwritten(View *view, Text *ptx, const char *text)
{
    text_append_string(ptx, text);
    while (view->places.count < ptx->length)
        VECTOR_PUSH(view->arena, &view->places, span_at(written_end(view) + 1));
}

static void add_template(View *view, Text *ptx, const Site *site)
{
    add_unwritten(view, ptx, ".func wrapper()\n{\n");
    Template template = {span_at((uint32_t)ptx->length)};
    const char *text = site->template.text.bytes;
    for (uint32_t at = 0; text[at]; at++) {
        const Origin *origin = &site->template.origins.items[at];
        Span place = origin->location.span;
        if (origin->is_indirect || place.start < written_end(view)) {
            template.has_macros = true;
            continue;
        }
        if (site->syntax == SYNTAX_RUST && strchr("{}", text[at]) && text[at + 1] == text[at]) {
            place = traced_locate(&site->template, (Span){at, at + 2}).span;
            at++;
        }
        if (!view->literals.count || place.start > written_end(view))
            VECTOR_PUSH(view->arena, &view->literals, place);
        VECTOR_LAST(&view->literals)->end = place.end;
        text_append_char(ptx, text[at]);
        VECTOR_PUSH(view->arena, &view->places, place);
    }
    template.span.end = (uint32_t)ptx->length;
    VECTOR_PUSH(view->arena, &view->templates, template);
    add_unwritten(view, ptx, "\n}\n");
}

View *view_of_sites(Source *document, Language language)
{
    View *view = ARENA_NEW(document->arena, View);
    *view = (View){.arena = document->arena, .document = document};
    HostFile file = host_read(arena_create_child(document->arena), document, language);
    VECTOR_SORT(&file.sites, compare_sites);
    Text ptx = {.arena = document->arena};
    VECTOR_EACH (const Site, site, &file.sites)
        if (start_of(site) != UINT32_MAX && start_of(site) >= written_end(view))
            add_template(view, &ptx, site);
    arena_destroy(file.arena);
    view->ptx = source_adopt(document->path, ptx);
    view_declare(view);
    return view;
}
