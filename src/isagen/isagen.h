// isagen compiles grammar/isa into the tables of isa/tables.h. It is a build tool, so it keeps its
// state in globals and stops at the first fault.
#ifndef PTXTIDY_ISAGEN_ISAGEN_H
#define PTXTIDY_ISAGEN_ISAGEN_H

#include <stdio.h>

#include "isa/tables.h"
#include "isagen/reader.h"

// Appends to one of the tables.
#define EMIT(table, ...) VECTOR_PUSH(isagen_arena, &isa.table, __VA_ARGS__)
// The entries that a table has gained since it had `first`.
#define SINCE(table, first) ((IsaRange){first, isa.table.count - (first)})

// vocabulary.c

typedef VECTOR(IsaWordId) WordIds;

IsaText text_add(const char *string);
void vocabulary_declare(const Lines *lines);
// 0 if no table has the word.
IsaWordId word_find(const char *name);
// Reads words and sets up to a ")" or the line's end. `may_add` admits words not seen before.
WordIds words_read(Cursor *cursor, bool may_add);
IsaRange words_emit(WordIds words);
ScalarSet scalars_read(Cursor *cursor);
// Fails if no word has the attribute.
bool attribute_is_word(const Cursor *cursor, const char *key);
// Whether any form has a slot or operand of this name.
bool is_name_in_some_form(const char *name);
uint8_t effect_read(Cursor *cursor);
uint8_t operation_read(Cursor *cursor);
uint8_t action_read(Cursor *cursor);
const Strings *effect_names(void);
// The names that a word with a {low..high/step} in it stands for.
Strings range_expand(const Cursor *cursor, const char *pattern);

// What names mean within one form.
typedef struct {
    const IsaForm *form;
    Strings operands; // by id
    Lines lets;
    unsigned let_depth;
} Scope;

void operand_names_collect(const Line *line, Scope *scope);
int operand_id(const Scope *scope, const char *name);

// expression.c

IsaExprId expression_read(Cursor *cursor, Scope *scope);
IsaExprId condition_read(Cursor *cursor, Scope *scope);
// Reads `if EXPR` where it follows.
IsaExprId optional_condition_read(Cursor *cursor, Scope *scope);
// A name with its attributes.
IsaExprId term_read(Cursor *cursor, Scope *scope);
IsaExprId number_emit(int64_t value);
// Either may be 0.
IsaExprId conjunction_emit(IsaExprId left, IsaExprId right);

// operand.c

IsaRange operands_read(Cursor *cursor, Scope *scope);

// form.c

void forms_compile(const Lines *lines);

// validate.c

void form_validate(const IsaForm *form, const Line *line);

// output.c

void tables_write(FILE *out);
void effects_write(FILE *out);

#endif
