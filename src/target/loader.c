// Reads the numbers, versions and words in the values of profiles and releases.
#include "target/loader.h"

#include "base/ascii.h"

void loader_refuse(Loader *loader, const char *expected, Slice found)
{
    const Setting *setting = loader->setting;
    settings_refuse(&loader->settings, setting->line, "%s needs %s, not \"%.*s\"", setting->key,
                    expected, SLICE_ARGS(found));
}

bool take_number(Slice *text, uint32_t *number)
{
    enum { MOST_DIGITS = 9 };
    size_t count = 0;
    for (*number = 0; count < text->length && count <= MOST_DIGITS; count++) {
        if (!ascii_is_digit(text->bytes[count]))
            break;
        *number = *number * 10 + (uint32_t)(text->bytes[count] - '0');
    }
    *text = slice_after(*text, count);
    return count > 0 && count <= MOST_DIGITS;
}

static bool is_separator(char character)
{
    return character == ' ' || character == '\t' || character == ',';
}

Slice take_word(Slice *list)
{
    Slice word = {list->bytes, 0};
    while (word.length < list->length && !is_separator(word.bytes[word.length]))
        word.length++;
    *list = slice_after(*list, word.length);
    while (list->length && is_separator(list->bytes[0]))
        *list = slice_after(*list, 1);
    return word;
}

uint32_t loader_number(Loader *loader, Slice text)
{
    Slice rest = text;
    uint32_t number;
    if (!take_number(&rest, &number) || rest.length || !number)
        loader_refuse(loader, "a positive number", text);
    return number;
}

unsigned loader_version(Loader *loader, Slice text)
{
    Slice rest = text;
    Slice whole = slice_split(&rest, '.');
    uint32_t major = 0;
    uint32_t minor = 0;
    if (!take_number(&whole, &major) || whole.length || rest.length != 1 ||
        !take_number(&rest, &minor))
        loader_refuse(loader, "a version such as 8.0", text);
    return major * 10 + minor;
}

unsigned loader_choice(Loader *loader, Slice text, const char *const *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (slice_is(text, words[i]))
            return i;
    Strings choices = {0};
    for (unsigned i = 0; i < count; i++)
        VECTOR_PUSH(loader->arena, &choices, words[i]);
    loader_refuse(loader, string_join(loader->arena, &choices, "or"), text);
    return 0;
}
