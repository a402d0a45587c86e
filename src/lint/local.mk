libcore_la_SOURCES += \
    src/lint/families.h \
    src/lint/lint.c src/lint/lint.h

include src/lint/wave/local.mk
