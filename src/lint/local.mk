libcore_la_SOURCES += \
    src/lint/addresses.c \
    src/lint/carry.c \
    src/lint/constants.c \
    src/lint/families.h \
    src/lint/forms.c \
    src/lint/grids.c \
    src/lint/idle.c \
    src/lint/lint.c src/lint/lint.h \
    src/lint/notes.c \
    src/lint/proxy.c \
    src/lint/queues.c \
    src/lint/resources.c \
    src/lint/unused.c \
    src/lint/unwritten.c \
    src/lint/warps.c

rule_pages += \
    docs/rules/deprecated-instruction.md \
    docs/rules/division-by-zero.md \
    docs/rules/early-global-load.md \
    docs/rules/empty-member-mask.md \
    docs/rules/idle-modifier.md \
    docs/rules/maybe-missing-proxy-fence.md \
    docs/rules/maybe-unwritten-register.md \
    docs/rules/misaligned-access.md \
    docs/rules/missing-carry.md \
    docs/rules/missing-mbarrier-init.md \
    docs/rules/missing-proxy-fence.md \
    docs/rules/missing-wait.md \
    docs/rules/out-of-bounds.md \
    docs/rules/partial-warp.md \
    docs/rules/tensor-memory-leak.md \
    docs/rules/truncated-constant.md \
    docs/rules/undocumented-form.md \
    docs/rules/unused-label.md \
    docs/rules/unused-register.md \
    docs/rules/unwritten-register.md \
    docs/rules/wrong-address-space.md

include src/lint/wave/local.mk
