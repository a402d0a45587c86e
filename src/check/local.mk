libcore_la_SOURCES += src/check/check.h src/check/symbol.h

include src/check/match.mk
