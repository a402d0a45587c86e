libcore_la_SOURCES += \
    src/cudalint/wave/groups.c \
    src/cudalint/wave/guards.c \
    src/cudalint/wave/lanes.c \
    src/cudalint/wave/launch.c \
    src/cudalint/wave/masks.c \
    src/cudalint/wave/survey.c src/cudalint/wave/survey.h \
    src/cudalint/wave/wave.c

rule_pages += \
    docs/rules/wave-assumed-size.md \
    docs/rules/wave-ballot-bits.md \
    docs/rules/wave-ballot-variable.md \
    docs/rules/wave-group-guard.md \
    docs/rules/wave-intrinsic-mask.md \
    docs/rules/wave-launch-bounds.md
