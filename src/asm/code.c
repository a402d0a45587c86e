#include "asm/code.h"

#include "isa/isa.h"

const char *code_skip_name(const char *at)
{
    return ascii_skip_name(at + (*at == '%'));
}

Slice code_find_comment(const char *at)
{
    while (*(at += strcspn(at, "/\"")) == '/' && at[1] != '/' && at[1] != '*')
        at++;
    if (!*at || (at[0] == '/' && at[1] == '/'))
        return (Slice){at, strcspn(at, "\n")};
    const char *closing = *at == '"' ? "\"" : "*/";
    const char *end = strstr(at + strlen(closing), closing);
    return (Slice){at, end ? (size_t)(end - at) + strlen(closing) : strlen(at)};
}

char *code_without_comments(Arena *arena, Slice text)
{
    char *code = slice_copy(arena, text);
    for (Slice comment = code_find_comment(code); comment.length;
         comment = code_find_comment(comment.bytes + comment.length))
        memset(code + (comment.bytes - code), ' ', comment.length);
    return code;
}

Span code_instruction_at(const char *code, uint32_t offset)
{
    uint32_t start = offset;
    while (start && code[start - 1] != ';')
        start--;
    for (;;) {
        start += (uint32_t)strspn(code + start, CODE_BLANKS "{}");
        uint32_t label_end = (uint32_t)(ascii_skip_name(code + start) - code);
        if (label_end >= offset || code[label_end] != ':' || code[label_end + 1] == ':')
            break;
        start = label_end + 1;
    }
    uint32_t end = offset + (uint32_t)strcspn(code + offset, ";");
    return (Span){MIN(start, offset), end + (code[end] == ';')};
}

bool code_mentions(const char *code, const char *name, bool as_stem)
{
    for (const char *at = code; (at = strstr(at, name)); at++) {
        char next = at[strlen(name)];
        if ((at == code || (!ascii_is_in_name(at[-1]) && at[-1] != '.')) &&
            (!ascii_is_in_name(next) || (as_stem && ascii_is_digit(next))))
            return true;
    }
    return false;
}

static const IsaOp *op_at(const char *at)
{
    return isa_longest_op((Slice){at, strcspn(at, CODE_BLANKS ";%")});
}

bool code_starts_like_ptx(const char *code)
{
    code += strspn(code, CODE_BLANKS);
    return !*code || strchr("{}@", *code) || op_at(code);
}

static bool may_read_carry(const IsaOp *op)
{
    for (unsigned i = 0; op && i < op->forms.count; i++)
        ISA_EACH (IsaDeed, deed, deeds, isa_op_form(op, i)->deeds)
            if (deed->effect == ISA_EFFECT_READS_CARRY)
                return true;
    return false;
}

bool code_leaves_carry(const char *code)
{
    const char *last = NULL;
    for (const char *at = code; (at = strstr(at, ".cc")); at++)
        last = at;
    for (const char *at = last; at && (at = strchr(at, ';'));)
        if (may_read_carry(op_at(at += strspn(at, CODE_BLANKS ";{}"))))
            return false;
    return last;
}
