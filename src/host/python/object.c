#include "host/python/object.h"

#include "base/ascii.h"
#include "base/map.h"

enum { LONGEST_LIST = 1024 };

Object object_unknown(Lexemes code)
{
    Object object = {.key = 1};
    LEXEMES_EACH(at, code)
    if (at->kind == LEXEME_NAME)
        object.name = at->text;
    for (const Lexeme *at = code.at; at < code.end; at++)
        object.key = key_with_text(object.key, at->text);
    return object;
}

static Object unknown_integer(Lexemes code)
{
    Object object = object_unknown(code);
    object.is_integer = true;
    return object;
}

Object object_integer(int64_t value)
{
    return (Object){OBJECT_INTEGER, value};
}

Object object_bool(bool value)
{
    return (Object){OBJECT_BOOL, value};
}

Object object_string(Arena *arena, Traced text)
{
    return (Object){OBJECT_STRING, .text = arena_copy(arena, &text, sizeof text)};
}

static bool is_number(Object object)
{
    return object.kind == OBJECT_INTEGER || object.kind == OBJECT_BOOL;
}

bool object_is_integer(Object object)
{
    return object.kind == OBJECT_INTEGER || (!object.kind && object.is_integer);
}

uint64_t object_key(Object object)
{
    uint64_t key = is_number(object) ? key_with_number(OBJECT_INTEGER, (uint64_t)object.integer)
                   : object.kind == OBJECT_STRING && traced_is_known(object.text)
                       ? key_with_text(OBJECT_STRING, traced_slice(object.text))
                   : object.kind == OBJECT_NONE || object.kind == OBJECT_LIST ? object.kind
                                                                              : object.key;
    VECTOR_EACH (const Object, item, &object.items)
        key = key && item->kind && !item->items.count && object_key(*item)
                  ? key_with_number(key, object_key(*item))
                  : 0;
    return key;
}

Traced object_text(Arena *arena, Object object, Location location)
{
    if (object.kind == OBJECT_STRING)
        return *object.text;
    Traced hole = traced_create(arena);
    traced_append_hole(&hole, HOLE_TEXT, location);
    return hole;
}

static void format_integer(Traced *out, Object object, const char *format, Location location)
{
    bool has_prefix = *format == '#';
    char *type;
    long width = strtol(format + has_prefix, &type, 10);
    bool is_hexadecimal = (*type | 0x20) == 'x';
    bool is_understood = (!*type || (!type[1] && (*type == 'd' || is_hexadecimal))) && width >= 0 &&
                         width <= 64 && (!width || format[has_prefix] == '0');
    if (is_understood && object.kind) {
        uint64_t size = object.integer < 0 ? -(uint64_t)object.integer : (uint64_t)object.integer;
        const char *prefix = has_prefix && is_hexadecimal ? "0x" : "";
        int digits = (int)MAX(width - (long)strlen(prefix), 1);
        const char *text =
            string_format(out->text.arena,
                          !is_hexadecimal ? "%s%s%0*llu"
                          : *type == 'x'  ? "%s%s%0*llx"
                                          : "%s%s%0*llX",
                          object.integer < 0 ? "-" : "", prefix, digits, (unsigned long long)size);
        traced_append_made(out, slice_of(text), location);
        return;
    }
    bool follows_prefix = is_hexadecimal && !has_prefix && slice_ends_with(traced_slice(out), "0x");
    if (is_understood && follows_prefix)
        out->origins.count = (uint32_t)(out->text.length -= 2);
    traced_append_hole(out,
                       is_understood && (!is_hexadecimal || has_prefix || follows_prefix)
                           ? HOLE_INTEGER
                           : HOLE_TEXT,
                       location);
}

void object_format(Traced *out, Object object, Slice format, Location location)
{
    // Only an integer takes these formats.
    bool must_be_integer =
        !object.kind && format.length && strchr("dxX", format.bytes[format.length - 1]);
    if (object_is_integer(object) || must_be_integer)
        format_integer(out, object, slice_copy(out->text.arena, format), location);
    else if (object.kind == OBJECT_STRING && (!format.length || slice_is(format, "s")))
        traced_interpolate(out, object.text, location);
    else
        traced_append_hole(out, HOLE_TEXT, location);
}

bool format_next_field(Traced *out, const Traced *from, uint32_t *at, Field *field)
{
    const char *text = from->text.bytes;
    uint32_t start = out->origins.count;
    for (; text[*at] && (text[*at] != '{' || text[*at + 1] == '{'); ++*at) {
        if ((text[*at] == '{' || text[*at] == '}') && text[*at + 1] == text[*at])
            traced_add_doubled(out, from, (*at)++);
        else
            traced_add(out, text[*at], from->origins.items[*at]);
    }
    traced_require(out, start, QUOTING_DOUBLES_BRACES);
    if (!text[*at])
        return false;
    uint32_t end = *at + 1, colon = 0;
    for (int depth = 0, quote = 0; text[end] && (quote || depth || text[end] != '}'); end++) {
        if (text[end] == '"' || text[end] == '\'')
            quote = !quote ? text[end] : quote == text[end] ? 0 : quote;
        depth +=
            quote ? 0 : (strchr("([{", text[end]) != NULL) - (depth && strchr(")]}", text[end]));
        if (!colon && !depth && !quote && text[end] == ':')
            colon = end;
    }
    *field = (Field){{*at, end + (text[end] != '\0')},
                     {*at + 1, colon ? colon : end},
                     colon ? (Slice){text + colon + 1, end - colon - 1} : slice_of("")};
    *at = field->whole.end;
    return true;
}

// "..." % values
static Traced format_percent(Arena *arena, const Traced *from, Object values)
{
    Traced out = traced_create(arena);
    const char *text = from->text.bytes;
    for (uint32_t at = 0, next = 0; text[at];) {
        if (text[at] != '%' || text[at + 1] == '%' || !text[at + 1]) {
            bool is_doubled = text[at] == '%' && text[at + 1];
            if (is_doubled)
                traced_add_doubled(&out, from, at);
            else
                traced_add(&out, text[at], from->origins.items[at]);
            traced_require(&out, out.origins.count - 1, QUOTING_DOUBLES_PERCENT);
            at += 1 + is_doubled;
            continue;
        }
        Slice key = {text + at + 2, text[at + 1] == '(' ? strcspn(text + at + 2, ")") : 0};
        const char *flags =
            key.length ? key.bytes + key.length + (key.bytes[key.length] != '\0') : text + at + 1;
        Slice format = {flags, strspn(flags, "#0123456789.-+")};
        format.length += flags[format.length] != '\0';
        Object value = values.kind == OBJECT_LIST && !values.is_sample && next < values.items.count
                           ? values.items.items[next]
                       : next || key.length || values.kind == OBJECT_LIST ? (Object){0}
                                                                          : values;
        for (uint32_t i = 0; values.kind == OBJECT_DICT && i < values.items.count; i += 2)
            if (object_key(values.items.items[i]) == key_with_text(OBJECT_STRING, key))
                value = values.items.items[i + 1];
        Span field = {at, (uint32_t)(flags + format.length - text)};
        object_format(&out, value,
                      slice_is(format, "s")   ? slice_of("")
                      : slice_is(format, "i") ? slice_of("d")
                                              : format,
                      traced_locate(from, field));
        at = field.end;
        next++;
    }
    return out;
}

static Object operate_on_integers(int64_t left, Slice sign, int64_t right, Lexemes code)
{
    int64_t result = 0;
    bool fails = false;
    switch (*sign.bytes) {
    case '+':
        fails = __builtin_add_overflow(left, right, &result);
        break;
    case '-':
        fails = __builtin_sub_overflow(left, right, &result);
        break;
    case '*':
        fails = __builtin_mul_overflow(left, right, &result);
        break;
    case '<':
        fails =
            right < 0 || right > 62 || __builtin_mul_overflow(left, (int64_t)1 << right, &result);
        break;
    case '>':
        result = (fails = right < 0 || right > 62) ? 0 : left >> right;
        break;
    case '/':
        result = (fails = left < 0 || right <= 0) ? 0 : left / right;
        break;
    case '%':
        result = (fails = left < 0 || right <= 0) ? 0 : left % right;
        break;
    default:
        result = *sign.bytes == '&'   ? left & right
                 : *sign.bytes == '|' ? left | right
                                      : left ^ right;
    }
    return fails ? unknown_integer(code) : object_integer(result);
}

// A string or list, `count` times over. A fix would change every copy, so only the first takes one.
static Object repeat(HostFile *file, Arena *arena, Object object, int64_t count, Lexemes code)
{
    Object result = {OBJECT_LIST};
    Traced text = traced_create(arena);
    int64_t size = object.text ? object.text->origins.count : object.items.count;
    if (object.is_sample || count > LONGEST_LIST ||
        !host_spend(file, COST_OF_BYTE * size * MAX(count, 0)))
        return object_unknown(code);
    for (int64_t i = 0; i < count; i++) {
        if (object.text)
            traced_append(&text, object.text);
        VECTOR_EACH (const Object, item, &object.items)
            VECTOR_PUSH(arena, &result.items, *item);
    }
    traced_require(&text, MIN((uint32_t)size, text.origins.count), 0);
    return object.text ? object_string(arena, text) : result;
}

static Object concatenate(HostFile *file, Arena *arena, Object left, Object right, Lexemes code)
{
    if (left.kind == OBJECT_LIST && right.kind == OBJECT_LIST && !left.is_sample &&
        !right.is_sample &&
        host_spend(file, COST_OF_BYTE * ((int64_t)left.items.count + right.items.count))) {
        VECTOR_UNSHARE(arena, &left.items);
        VECTOR_EACH (const Object, item, &right.items)
            VECTOR_PUSH(arena, &left.items, *item);
        return left;
    }
    if (!left.text && !right.text)
        return object_unknown(code);
    Traced text = traced_create(arena), first = object_text(arena, left, host_locate(file, code)),
           second = object_text(arena, right, host_locate(file, code));
    if (!host_spend(file, COST_OF_BYTE * ((int64_t)first.origins.count + second.origins.count)))
        return object_unknown(code);
    traced_append(&text, &first);
    traced_append(&text, &second);
    return object_string(arena, text);
}

Object object_operate(HostFile *file, Arena *arena, Object left, Slice sign, Object right,
                      Lexemes code)
{
    if (slice_is(sign, "/") || slice_is(sign, "**"))
        return object_unknown(code);
    if (is_number(left) && is_number(right))
        return operate_on_integers(left.integer, sign, right.integer, code);
    bool takes_only_integers = words_match("<< >> // & ^ |", sign);
    if (takes_only_integers
            ? object_is_integer(left) || object_is_integer(right) || sign.length == 2
            : object_is_integer(left) && object_is_integer(right))
        return unknown_integer(code);
    if (slice_is(sign, "+"))
        return concatenate(file, arena, left, right, code);
    if (slice_is(sign, "%") && left.text &&
        host_spend(file, COST_OF_BYTE * (int64_t)left.text->origins.count))
        return object_string(arena, format_percent(arena, left.text, right));
    if (slice_is(sign, "*") && is_number(right) && (left.text || left.kind == OBJECT_LIST))
        return repeat(file, arena, left, right.integer, code);
    if (slice_is(sign, "*") && is_number(left) && (right.text || right.kind == OBJECT_LIST))
        return repeat(file, arena, right, left.integer, code);
    return object_unknown(code);
}

static Object join(HostFile *file, Arena *arena, const Traced *separator, Object list, Lexemes code)
{
    Traced text = traced_create(arena);
    for (uint32_t i = 0;
         i < list.items.count && host_spend(file, COST_OF_BYTE * (int64_t)separator->origins.count);
         i++) {
        Traced item = object_text(arena, list.items.items[i], host_locate(file, code));
        uint32_t start = text.origins.count;
        if (i)
            traced_append(&text, separator);
        traced_require(&text, start, 0);
        traced_append(&text, &item);
        host_spend(file, COST_OF_BYTE * (int64_t)item.origins.count);
    }
    // Whole instructions are right or wrong however often they are repeated.
    Slice trimmed = traced_slice(&text);
    while (trimmed.length && strchr(" \t\n", trimmed.bytes[trimmed.length - 1]))
        trimmed.length--;
    bool is_known = list.kind == OBJECT_LIST && file->steps > 0 &&
                    (!list.is_sample || slice_ends_with(trimmed, ";"));
    return is_known ? object_string(arena, text) : object_unknown(code);
}

static Traced strip(Arena *arena, const Traced *from, Slice method, const char *characters)
{
    uint32_t start = *method.bytes == 'r' ? 0 : (uint32_t)strspn(from->text.bytes, characters),
             end = from->origins.count;
    while (*method.bytes != 'l' && end > start && strchr(characters, from->text.bytes[end - 1]))
        end--;
    Traced text = traced_create(arena);
    for (; start < end; start++)
        traced_add(&text, from->text.bytes[start], from->origins.items[start]);
    return text;
}

static Traced replace(HostFile *file, Arena *arena, const Traced *from, Slice old, Object new)
{
    Traced text = traced_create(arena);
    for (uint32_t at = 0; at < from->origins.count;) {
        if (strncmp(from->text.bytes + at, old.bytes, old.length) != 0) {
            traced_add(&text, from->text.bytes[at], from->origins.items[at]);
            at++;
            continue;
        }
        bool is_affordable =
            host_spend(file, COST_OF_BYTE * (int64_t)(new.text ? new.text->origins.count : 1));
        object_format(&text, is_affordable ? new : (Object){0}, slice_of(""),
                      traced_locate(from, (Span){at, at + (uint32_t)old.length}));
        at += (uint32_t)old.length;
    }
    return text;
}

Object object_call_method(HostFile *file, Arena *arena, Object self, Slice method,
                          const Objects *arguments, Lexemes code)
{
    const Object *first = arguments->count ? arguments->items : NULL;
    const Traced *word = first && first->text && traced_is_known(first->text) ? first->text : NULL;
    if (!self.text || !host_spend(file, COST_OF_BYTE * (int64_t)self.text->origins.count))
        return object_unknown(code);
    if (slice_is(method, "join") && first)
        return join(file, arena, self.text, *first, code);
    if (words_match("strip lstrip rstrip", method) && (word || !first))
        return object_string(arena,
                             strip(arena, self.text, method, word ? word->text.bytes : " \t\r\n"));
    if (slice_is(method, "replace") && arguments->count == 2 && word && word->origins.count)
        return object_string(arena, replace(file, arena, self.text, traced_slice(word), first[1]));
    if (words_match("startswith endswith", method) && word && traced_is_known(self.text))
        return object_bool((*method.bytes == 's' ? slice_starts_with : slice_ends_with)(
            traced_slice(self.text), word->text.bytes));
    if (!words_match("lower upper", method))
        return slice_is(method, "encode") ? self : object_unknown(code);
    Traced text = traced_create(arena);
    traced_append(&text, self.text);
    traced_require(&text, 0, 0);
    for (char *at = text.text.bytes; *at; at++)
        if (ascii_is_letter(*at))
            *at = (char)(*method.bytes == 'l' ? *at | 0x20 : *at & ~0x20);
    return object_string(arena, text);
}

// These give back what matters of their argument. Indentation means nothing to PTX.
#define IDENTITIES "const_expr constexpr dedent cleandoc list tuple frozenset set"
#define RANGES "range range_constexpr static_range"

bool is_known_builtin(Slice name)
{
    return words_match(IDENTITIES " " RANGES " str String StaticString hex int len enumerate zip",
                       name);
}

static Object make_range(Arena *arena, const Objects *arguments, Lexemes code)
{
    enum { LARGEST_BOUND = 1 << 30 };
    Object list = {OBJECT_LIST};
    int64_t bounds[] = {0, 0, 1};
    for (uint32_t i = 0; i < MIN(arguments->count, COUNT_OF(bounds)); i++) {
        int64_t bound = bounds[arguments->count == 1 ? 1 : i] = arguments->items[i].integer;
        list.is_sample |=
            !is_number(arguments->items[i]) || bound > LARGEST_BOUND || bound < -LARGEST_BOUND;
    }
    list.is_sample =
        list.is_sample || !bounds[2] || (bounds[1] - bounds[0]) / bounds[2] > LONGEST_LIST;
    if (list.is_sample)
        VECTOR_PUSH(arena, &list.items, unknown_integer(code));
    for (int64_t i = bounds[0]; !list.is_sample && (bounds[2] > 0 ? i < bounds[1] : i > bounds[1]);
         i += bounds[2])
        VECTOR_PUSH(arena, &list.items, object_integer(i));
    return list;
}

static Object zip(Arena *arena, const Objects *lists, bool is_numbered, Lexemes code)
{
    Object rows = {OBJECT_LIST};
    uint32_t count = UINT32_MAX;
    VECTOR_EACH (const Object, list, lists) {
        if (list->kind != OBJECT_LIST || list->is_sample)
            return object_unknown(code);
        count = MIN(count, list->items.count);
    }
    for (uint32_t i = 0; i < count; i++) {
        Object row = {OBJECT_LIST};
        if (is_numbered)
            VECTOR_PUSH(arena, &row.items, object_integer(i));
        VECTOR_EACH (const Object, list, lists)
            VECTOR_PUSH(arena, &row.items, list->items.items[i]);
        VECTOR_PUSH(arena, &rows.items, row);
    }
    return rows;
}

Object object_call_builtin(HostFile *file, Arena *arena, Slice name, const Objects *arguments,
                           Lexemes code)
{
    if (!arguments->count)
        return object_unknown(code);
    Object first = arguments->items[0];
    if (words_match(IDENTITIES, name))
        return first.kind == OBJECT_DICT ? object_unknown(code) : first;
    if (slice_is(name, "int"))
        return is_number(first) ? object_integer(first.integer) : unknown_integer(code);
    if (slice_is(name, "len"))
        return first.kind == OBJECT_LIST && !first.is_sample ? object_integer(first.items.count)
                                                             : unknown_integer(code);
    if (words_match(RANGES " enumerate zip", name)) {
        Object list = words_match(RANGES, name) ? make_range(arena, arguments, code)
                                                : zip(arena, arguments, *name.bytes == 'e', code);
        host_spend(file, COST_OF_BYTE * (int64_t)list.items.count * arguments->count);
        return list;
    }
    Traced text = traced_create(arena);
    VECTOR_EACH (const Object, argument, arguments)
        object_format(&text, *argument, slice_of(slice_is(name, "hex") ? "#x" : ""),
                      host_locate(file, code));
    return host_spend(file, COST_OF_BYTE * (int64_t)text.origins.count) ? object_string(arena, text)
                                                                        : object_unknown(code);
}
