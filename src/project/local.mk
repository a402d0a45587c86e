libcore_la_SOURCES += \
    src/project/baseline.h \
    src/project/command.h \
    src/project/files.c src/project/files.h \
    src/project/foreign.c src/project/foreign.h \
    src/project/inputs.c src/project/inputs.h \
    src/project/language.c src/project/language.h
