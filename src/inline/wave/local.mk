libcore_la_SOURCES += \
    src/inline/wave/groups.c \
    src/inline/wave/guards.c \
    src/inline/wave/lanes.c \
    src/inline/wave/launch.c \
    src/inline/wave/masks.c \
    src/inline/wave/survey.c src/inline/wave/survey.h

rule_pages += \
    docs/rules/wave-assumed-size.md \
    docs/rules/wave-ballot-bits.md \
    docs/rules/wave-ballot-variable.md \
    docs/rules/wave-group-guard.md \
    docs/rules/wave-intrinsic-mask.md \
    docs/rules/wave-launch-bounds.md
