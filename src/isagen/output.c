// Writes the tables as C.
#include <ctype.h>
#include <inttypes.h>

#include "isagen/isagen.h"

#define RANGE "{%u,%u}"
#define RANGE_ARGS(range) (range).first, (range).count

static void write_char(FILE *out, const char *c)
{
    fprintf(out, (unsigned char)*c > INT8_MAX ? "(char)%d" : "%d", *c);
}

static void write_uint32_t(FILE *out, const uint32_t *value)
{
    fprintf(out, "%u", *value);
}

static void write_IsaWordId(FILE *out, const IsaWordId *word)
{
    fprintf(out, "%u", *word);
}

static void write_IsaRange(FILE *out, const IsaRange *range)
{
    fprintf(out, RANGE, RANGE_ARGS(*range));
}

static void write_IsaWord(FILE *out, const IsaWord *w)
{
    fprintf(out, "{%u,%u,%u,%d,%d,%d,%d,%d,%d,%u,%u,%u,%u,%u," RANGE "}", w->name, w->order,
            w->ignored_group, w->is_modifier, w->is_repeatable, w->is_decisive, w->is_unconfirmed,
            w->is_essential, w->is_clamping, w->space, w->kind, w->constants, w->bits, w->registers,
            RANGE_ARGS(w->attributes));
}

static void write_IsaAttribute(FILE *out, const IsaAttribute *a)
{
    fprintf(out, "{%u,%d}", a->key, a->value);
}

static void write_IsaExpr(FILE *out, const IsaExpr *e)
{
    fprintf(out, "{%u,%d,%d,%d,%u,%u,%u,%u,%" PRId64 "}", e->op, e->is_word, e->is_per_statement,
            e->names_facts, e->slots, e->operands, e->left, e->right, e->value);
}

static void write_IsaSlot(FILE *out, const IsaSlot *s)
{
    fprintf(out, "{%u," RANGE ",%u,%d,%d,%d}", s->name, RANGE_ARGS(s->words), s->order,
            s->is_optional, s->is_literal, s->is_tolerated);
}

static void write_IsaInterval(FILE *out, const IsaInterval *i)
{
    fprintf(out, "{%" PRId64 ",%" PRId64 ",%" PRId64 "}", i->low, i->high, i->step);
}

static void write_IsaKind(FILE *out, const IsaKind *k)
{
    fprintf(out, "{%u,%u,%u,%u," RANGE "," RANGE ",%u}", k->shape, k->flags, k->argument, k->when,
            RANGE_ARGS(k->items), RANGE_ARGS(k->intervals), k->selectors);
}

static void write_IsaOperand(FILE *out, const IsaOperand *o)
{
    fprintf(out, "{%u,%u,%d,%d,%d,%d,%u,%u}", o->name, o->id, o->is_read, o->is_written,
            o->is_optional, o->is_piped, o->condition, o->kind);
}

static void write_IsaRule(FILE *out, const IsaRule *r)
{
    fprintf(out, "{%u,%u," RANGE "}", r->test, r->message, RANGE_ARGS(r->insertions));
}

static void write_Architecture(FILE *out, const Architecture *a)
{
    fprintf(out, "{%u,%d}", a->number, a->suffix);
}

static void write_IsaOption(FILE *out, const IsaOption *o)
{
    fprintf(out, "{%u," RANGE "}", o->version, RANGE_ARGS(o->architectures));
}

static void write_IsaNeed(FILE *out, const IsaNeed *n)
{
    fprintf(out, "{%d,%u," RANGE "}", n->is_removal, n->condition, RANGE_ARGS(n->options));
}

static void write_IsaDeed(FILE *out, const IsaDeed *d)
{
    fprintf(out, "{%u,%u}", d->effect, d->condition);
}

static void write_IsaConduct(FILE *out, const IsaConduct *c)
{
    fprintf(out, "{%u,%u,%u," RANGE "}", c->action, c->operation, c->condition,
            RANGE_ARGS(c->arguments));
}

static void write_IsaForm(FILE *out, const IsaForm *f)
{
    fprintf(out,
            "{" RANGE "," RANGE "," RANGE "," RANGE "," RANGE "," RANGE ",%u,%u,%d,%u,%u," RANGE
            "}",
            RANGE_ARGS(f->slots), RANGE_ARGS(f->signatures), RANGE_ARGS(f->rules),
            RANGE_ARGS(f->needs), RANGE_ARGS(f->deeds), RANGE_ARGS(f->deprecations),
            f->successor_modifier, f->successor_operand, f->is_quirk, f->operation,
            f->operation_condition, RANGE_ARGS(f->conducts));
}

static void write_IsaOp(FILE *out, const IsaOp *o)
{
    fprintf(out, "{%u,%u," RANGE "}", o->name, o->summary, RANGE_ARGS(o->forms));
}

static void write_IsaSpecial(FILE *out, const IsaSpecial *s)
{
    fprintf(out, "{%u,%u,%u,%u,%u," RANGE "," RANGE "," RANGE "}", s->name, s->summary, s->type,
            s->vector_length, s->also, RANGE_ARGS(s->needs), RANGE_ARGS(s->deeds),
            RANGE_ARGS(s->conducts));
}

// The spare entry keeps an empty table legal C.
#define WRITE_ARRAY(Type, name)                                                                    \
    fprintf(out, "static const " #Type " " #name "[] = {\n");                                      \
    for (uint32_t i = 0; i < isa.name.count; i++) {                                                \
        write_##Type(out, &isa.name.items[i]);                                                     \
        fputs(",\n", out);                                                                         \
    }                                                                                              \
    write_##Type(out, &(Type){0});                                                                 \
    fputs("};\n", out);

#define WRITE_MEMBER(Type, name) fprintf(out, "{" #name ", %u, 0},\n", isa.name.count);

void tables_write(FILE *out)
{
    fputs("// Made by isagen from grammar/isa.\n#include \"isa/tables.h\"\n", out);
    ISA_TABLES(WRITE_ARRAY)
    fputs("const IsaTables isa = {\n", out);
    ISA_TABLES(WRITE_MEMBER)
    fputs("};\n", out);
}

void effects_write(FILE *out)
{
    VECTOR_EACH (const char *, name, effect_names()) {
        fputs("ISA_EFFECT_", out);
        for (const char *letter = *name; *letter; letter++)
            fputc(toupper((unsigned char)*letter), out);
        fputs(",\n", out);
    }
}
