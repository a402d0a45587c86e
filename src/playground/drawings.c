// The data behind the page's drawings: races, bank conflicts and fragment layouts.
#include "base/demangle.h"
#include "lsp/view.h"
#include "manual/fragments.h"
#include "playground/query.h"

static json_t *describe_access(const RaceAccess *access)
{
    return json_pack("{s:s, s:s, s:b, s:i, s:i, s:i, s:I}", "thread", access->thread, "deed",
                     access->deed, "writes", access->writes, "block", (int)access->block, "warp",
                     (int)access->warp, "lane", (int)access->lane, "round",
                     (json_int_t)access->round);
}

static json_t *describe_race(const RaceWitness *race)
{
    return json_pack("{s:s, s:o, s:o, s:i}", "kind", "race", "earlier",
                     describe_access(&race->earlier), "later", describe_access(&race->later),
                     "threads", (int)race->threads);
}

static json_t *describe_conflict(const BankWitness *conflict)
{
    json_t *lanes = json_array();
    for (int lane = 0; lane < WITNESS_LANES; lane++) {
        const LaneAccess *access = &conflict->lanes[lane];
        if (access->is_active)
            lanes = value_appended(lanes, json_pack("{s:i, s:i, s:i, s:i}", "lane", lane, "offset",
                                                    (int)access->offset, "bank", access->bank,
                                                    "wavefront", access->wavefront));
    }
    return json_pack("{s:s, s:o, s:i, s:i, s:i, s:i}", "kind", "conflict", "lanes", lanes, "warp",
                     (int)conflict->warp, "size", (int)conflict->size, "wavefronts",
                     (int)conflict->wavefronts, "fewest", (int)conflict->fewest);
}

json_t *describe_witness(Arena *arena, const Witness *witness)
{
    if (!witness)
        return json_null();
    return value_with(witness->kind == WITNESS_RACE ? describe_race(&witness->race)
                                                    : describe_conflict(&witness->conflict),
                      "memory", value_string(arena, demangle_all(arena, witness->memory)));
}

static json_t *describe_fragment(const Spelling *spelling, const Fragment *fragment)
{
    const FragmentCell *cells = fragment_cells(spelling, fragment);
    json_t *threads = json_array(), *registers = json_array();
    for (unsigned i = 0; i < fragment->rows * fragment->columns; i++) {
        threads = value_appended(threads, json_integer(cells[i].thread));
        registers = value_appended(registers, json_integer(cells[i].reg));
    }
    return json_pack("{s:s, s:i, s:i, s:i, s:s?, s:o, s:o}", "operands", fragment->operands, "rows",
                     (int)fragment->rows, "columns", (int)fragment->columns, "parts",
                     (int)fragment->parts, "note", section_value(fragment->section, "note"),
                     "threads", threads, "registers", registers);
}

json_t *answer_fragments(Query *query)
{
    const char *opcode = json_string_value(member(query->message.params, "opcode"));
    const Spelling *spelling = opcode ? spelling_find(query->arena, slice_of(opcode)) : NULL;
    Fragments fragments = spelling ? fragments_find(spelling) : (Fragments){0};
    json_t *list = json_array();
    VECTOR_EACH (const Fragment, fragment, &fragments)
        list = value_appended(list, describe_fragment(spelling, fragment));
    return list;
}

static bool has_fragments(Arena *arena, Slice opcode)
{
    Arena *scratch = arena_create_child(arena);
    const Spelling *spelling = spelling_find(scratch, opcode);
    bool has_some = spelling && fragments_find(spelling).count;
    arena_destroy(scratch);
    return has_some;
}

json_t *describe_matrix_opcodes(Query *query)
{
    Arena *arena = query->arena;
    Language language = query->options.language;
    const View *view = language_is_host(language)   ? view_of_sites(query->source, language)
                       : language_is_cuda(language) ? view_of_templates(query->source)
                                                    : view_of_ptx(query->source);
    json_t *opcodes = json_array();
    Map seen = {0};
    for (Walk walk = {.source = view->ptx}; walk_next(&walk);) {
        Slice opcode = walk_text(&walk);
        if (walk.role == ROLE_OPCODE && map_add(arena, &seen, key_with_text(0, opcode)) &&
            has_fragments(arena, opcode))
            opcodes = value_appended(opcodes, json_stringn(opcode.bytes, opcode.length));
    }
    return opcodes;
}
