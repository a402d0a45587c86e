libcore_la_SOURCES += src/target/target.h
