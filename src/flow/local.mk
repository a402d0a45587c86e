libcore_la_SOURCES += \
    src/flow/flow.h src/flow/hints.h \
    src/flow/arithmetic.c src/flow/arithmetic.h \
    src/flow/dataflow.c src/flow/dataflow.h \
    src/flow/dominance.c \
    src/flow/graph.c \
    src/flow/lanes.c src/flow/lanes.h \
    src/flow/reaching.c \
    src/flow/registers.c \
    src/flow/value.c src/flow/value.h

check_PROGRAMS += src/tests/flow_test
