// The values of Python that go into the text of an asm statement, and what can be done with them.
#ifndef PTXTIDY_HOST_PYTHON_OBJECT_H
#define PTXTIDY_HOST_PYTHON_OBJECT_H

#include "host/python/lines.h"

typedef enum {
    OBJECT_UNKNOWN,
    OBJECT_UNBOUND, // a local name before its first assignment
    OBJECT_NONE,
    OBJECT_BOOL,
    OBJECT_INTEGER,
    OBJECT_STRING,
    OBJECT_LIST, // or a tuple or set
    OBJECT_DICT, // has its keys and values in turn
    OBJECT_FUNCTION,
} ObjectKind;

typedef struct Object Object;
typedef VECTOR(Object) Objects;

struct Object {
    ObjectKind kind;
    int64_t integer;
    const Traced *text;
    Objects items;
    bool is_sample; // a list of unknown length, whose one item stands for each of them
    const Line *function;

    // Of an unknown one.
    uint64_t key; // the same wherever it is spelt alike
    bool is_integer;
    Slice name; // the last in its spelling, such as the float16 of tl.float16 or the Int32 of
                // Int32(x)
};

// What `code` gives, when that is not known.
Object object_unknown(Lexemes code);
Object object_integer(int64_t value);
Object object_bool(bool value);
Object object_string(Arena *arena, Traced text);
// Equal values have the same one. It is 0 for a value that cannot be compared.
uint64_t object_key(Object object);
bool object_is_integer(Object object);
// Its text, or else a hole at `location`.
Traced object_text(Arena *arena, Object object, Location location);

// Appends the value as a replacement field with that format would.
void object_format(Traced *out, Object object, Slice format, Location location);
// For an arithmetic operator or a shift. `code` is the whole expression.
Object object_operate(HostFile *file, Arena *arena, Object left, Slice sign, Object right,
                      Lexemes code);
// For the methods of strings other than format().
Object object_call_method(HostFile *file, Arena *arena, Object self, Slice method,
                          const Objects *arguments, Lexemes code);
// For range(), hex(), len() and a few more.
Object object_call_builtin(HostFile *file, Arena *arena, Slice name, const Objects *arguments,
                           Lexemes code);
bool is_known_builtin(Slice name);

// A replacement field of an f-string or of format(). The spans are in that string.
typedef struct {
    Span whole, expression;
    Slice format;
} Field;

// Copies `from` to `out`, from `*at` up to the next field. Returns false if there is none.
bool format_next_field(Traced *out, const Traced *from, uint32_t *at, Field *field);

#endif
