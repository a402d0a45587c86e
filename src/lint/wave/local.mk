libcore_la_SOURCES += \
    src/lint/wave/masks.c \
    src/lint/wave/shuffle.c \
    src/lint/wave/support.c \
    src/lint/wave/unconfirmed.c \
    src/lint/wave/wave.c src/lint/wave/wave.h

rule_pages += \
    docs/rules/refused-instruction.md \
    docs/rules/unconfirmed-instruction.md \
    docs/rules/wave-barrier-count.md \
    docs/rules/wave-fixed-layout.md \
    docs/rules/wave-mask-register.md \
    docs/rules/wave-mask-result.md \
    docs/rules/wave-member-mask.md \
    docs/rules/wave-shuffle-clamp.md \
    docs/rules/wave-shuffle-mask.md \
    docs/rules/wave-shuffle-segment.md
