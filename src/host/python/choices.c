#include "host/python/choices.h"

#include "base/map.h"

enum { MOST_CHOICES = 256 }; // in one evaluation

static bool ask(Choices *choices, uint64_t subject, uint64_t other, Object value)
{
    for (uint32_t i = 0; i < choices->replayed; i++) {
        const Choice *made = &choices->made.items[i];
        if (made->subject == subject && made->other == other)
            return made->answer;
        // What equals one value equals no other.
        if (made->subject == subject && made->answer && made->other && other)
            return false;
    }
    if (choices->replayed == MOST_CHOICES) {
        choices->is_impossible = true;
        return false;
    }
    if (choices->replayed == choices->made.count)
        VECTOR_PUSH(choices->arena, &choices->made, (Choice){.answer = true});
    Choice *choice = &choices->made.items[choices->replayed++];
    *choice = (Choice){subject, other, choice->answer, value};
    return choice->answer;
}

Object choices_resolve(const Choices *choices, Object object)
{
    for (uint32_t i = 0; !object.kind && i < choices->replayed; i++) {
        const Choice *made = &choices->made.items[i];
        if (made->subject == object.key && made->answer && made->value.kind)
            return made->value;
    }
    return object;
}

bool choose_truth(Choices *choices, Object object)
{
    object = choices_resolve(choices, object);
    if (object.kind == OBJECT_STRING)
        return object.text->origins.count;
    return object.kind ? object.integer || object.items.count || object.function
                       : ask(choices, object.key, 0, (Object){0});
}

bool choose_equal(Choices *choices, Object left, Object right)
{
    left = choices_resolve(choices, left);
    right = choices_resolve(choices, right);
    uint64_t first = object_key(left), second = object_key(right);
    if (first && first == second)
        return true;
    if (left.kind && right.kind && (left.kind != right.kind || (first && second)))
        return false;
    if (!first || !second)
        return ask(choices, key_with_number(first, second), 0, (Object){0});
    return left.kind ? ask(choices, second, first, left) : ask(choices, first, second, right);
}

uint32_t choose_index(Choices *choices, uint64_t subject, uint32_t count)
{
    uint32_t index = 0;
    while (index + 1 < count && !ask(choices, subject, index + 1, (Object){0}))
        index++;
    return index;
}

bool choices_advance(Choices *choices)
{
    choices->made.count = choices->replayed;
    while (choices->made.count && !VECTOR_LAST(&choices->made)->answer)
        choices->made.count--;
    if (choices->made.count)
        VECTOR_LAST(&choices->made)->answer = false;
    choices->replayed = 0;
    choices->is_impossible = false;
    return choices->made.count;
}
