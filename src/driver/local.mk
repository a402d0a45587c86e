libcore_la_SOURCES += \
    src/driver/analysis.c src/driver/analysis.h \
    src/driver/at_source.c src/driver/at_source.h \
    src/driver/given_launch.c src/driver/given_launch.h \
    src/driver/includers.c src/driver/includers.h \
    src/driver/job.c src/driver/job.h \
    src/driver/last_build.c src/driver/last_build.h \
    src/driver/link_pass.c src/driver/link_pass.h \
    src/driver/module.c src/driver/module.h \
    src/driver/options.c src/driver/options.h \
    src/driver/plan.c src/driver/plan.h \
    src/driver/pool.c src/driver/pool.h \
    src/driver/prepass.c src/driver/prepass.h \
    src/driver/provenance.c src/driver/provenance.h \
    src/driver/quotation.c src/driver/quotation.h \
    src/driver/recheck.c src/driver/recheck.h \
    src/driver/relocate.c src/driver/relocate.h \
    src/driver/repair.c src/driver/repair.h \
    src/driver/request.h \
    src/driver/requirements.c src/driver/requirements.h \
    src/driver/run.c src/driver/run.h \
    src/driver/source_files.c src/driver/source_files.h \
    src/driver/source_launch.c src/driver/source_launch.h \
    src/driver/sources.c src/driver/sources.h \
    src/driver/triton.c src/driver/triton.h \
    src/driver/workspace.c src/driver/workspace.h

rule_pages += docs/rules/file-encoding.md docs/rules/not-ptx.md
