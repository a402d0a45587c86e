// A document seen as one PTX text, with the names that it declares. For a source, that text is
// pieced together from its asm statements. They are taken as written, before preprocessing, so that
// those in macros and in disabled branches count too.
#ifndef PTXTIDY_LSP_VIEW_H
#define PTXTIDY_LSP_VIEW_H

#include "lsp/walk.h"
#include "project/language.h"
#include "syntax/symbol.h"

// These spans are in the document.
typedef struct {
    Span span;       // "=r"(x)
    Span constraint; // without its quotes
    Span expression; // without its brackets
    bool is_output;
} TemplateOperand;

typedef struct {
    Span span; // in the view
    VECTOR(TemplateOperand) operands;
    bool doubles_signs; // a PTX name is written %%tid
    bool has_macros;    // whose text is missing from the view
} Template;

typedef struct Declaration Declaration;

// These spans are in the view.
struct Declaration {
    Symbol symbol;
    Span statement; // of a function: its signature
    Span extent;    // the statement, with a function's body
    Span scope;
    uint32_t range_end; // of %r<N>: where the next declarator could follow
    bool is_kernel;
    const Declaration *function;    // that it belongs to, or NULL
    const TemplateOperand *operand; // that it stands for, if it is a %0
    Declaration *namesake;          // an earlier one
};

// What the header of a module says.
typedef struct {
    uint32_t start;
    PtxVersion version; // or 0
    const Name *target; // or NULL
    bool has_narrow_addresses, has_independent_textures;
} ModuleHeader;

typedef struct {
    Arena *arena;
    Source *document, *ptx; // one and the same for a .ptx file

    // Only of a source.
    Spans places;   // in the document, for each byte of `ptx`
    Spans literals; // in the document: the insides of the templates' quotes
    VECTOR(Template) templates;

    VECTOR(ModuleHeader) headers;
    VECTOR(Declaration *) declarations; // in the order of the text, the operands last
    Names names;
    VECTOR(Declaration *) latest; // by the id of a name
} View;

// A view lives in the document's arena.
View *view_of_ptx(Source *document);
View *view_of_templates(Source *document);
View *view_of_sites(Source *document, Language language);
// Fills in the headers and the declarations.
void view_declare(View *view);

// Returns false if that place of the document holds no PTX.
bool view_enter(const View *view, uint32_t document_offset, uint32_t *offset);
// Where a span that is not empty is written in the document.
Span view_place(const View *view, Span span);
// How the document has to write a name at that offset of the view.
const char *view_spell(const View *view, Arena *arena, uint32_t offset, Slice name);

// One name of the text, such as the %r2 of %r<4>.
typedef struct {
    const Declaration *declaration; // NULL if there is none
    Span span;
    bool is_member; // of a range
} Mention;

// What `name` would mean in the place of the walk's word.
const Declaration *view_resolve(const View *view, Slice name, const Walk *walk);
Mention view_mention(const View *view, const Walk *walk);
Mention view_mention_at(const View *view, uint32_t document_offset);
// All that mean the same. For a range's own name, those are all its members.
Spans view_mentions(const View *view, Arena *arena, Mention mention);
// Where the document declares it.
Span declaration_place(const View *view, const Declaration *declaration);
// ".reg .b32", ".entry" or "label"
const char *declaration_detail(Arena *arena, const Declaration *declaration);

#endif
