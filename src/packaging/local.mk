# What is installed beside the program and the library, and what other tools need to find.
EXTRA_DIST += \
    .pre-commit-hooks.yaml \
    action.yml \
    debian \
    src/packaging/PtxTidyConfigVersion.cmake.in \
    src/packaging/action.sh \
    src/packaging/completion.bash \
    src/packaging/completion.zsh \
    src/packaging/hook.sh \
    src/packaging/obtain.sh \
    src/packaging/program.mk \
    src/packaging/ptx-tidy.1.in \
    src/packaging/standalone.mk \
    src/packaging/usage.awk

dist_check_SCRIPTS += src/tests/install_test.sh src/tests/integration_test.sh src/tests/obtain_test.sh
EXTRA_DIST += src/tests/complete.zsh

cmakedir = $(datadir)/cmake/PtxTidy
bash_completiondir = $(datadir)/bash-completion/completions
zsh_completiondir = $(datadir)/zsh/site-functions

dist_cmake_DATA = src/packaging/PtxTidyConfig.cmake
cmake_DATA = src/packaging/PtxTidyConfigVersion.cmake
man1_MANS = src/packaging/ptx-tidy.1
bash_completion_DATA = src/packaging/ptx-tidy
zsh_completion_DATA = src/packaging/_ptx-tidy
CLEANFILES += $(cmake_DATA) $(man1_MANS) $(bash_completion_DATA) $(zsh_completion_DATA)

usage_sources = src/packaging/usage.awk docs/usage.md configure.ac
fill_in = $(MKDIR_P) src/packaging && \
    $(AWK) -v version=$(VERSION) -f $(srcdir)/src/packaging/usage.awk $(srcdir)/docs/usage.md \
    $(srcdir)/src/packaging/$$template >$@.new && mv $@.new $@

src/packaging/PtxTidyConfigVersion.cmake: src/packaging/PtxTidyConfigVersion.cmake.in $(usage_sources)
	$(AM_V_GEN)template=PtxTidyConfigVersion.cmake.in; $(fill_in)

src/packaging/ptx-tidy.1: src/packaging/ptx-tidy.1.in $(usage_sources)
	$(AM_V_GEN)template=ptx-tidy.1.in; $(fill_in)

src/packaging/ptx-tidy: src/packaging/completion.bash $(usage_sources)
	$(AM_V_GEN)template=completion.bash; $(fill_in)

src/packaging/_ptx-tidy: src/packaging/completion.zsh $(usage_sources)
	$(AM_V_GEN)template=completion.zsh; $(fill_in)

# A target that depends on $(generated_sources) runs a makefile that includes standalone.mk so.
generated_sources = $(BUILT_SOURCES) $(nodist_libcore_la_SOURCES)
run_standalone = $(MAKE) -I $(srcdir) VPATH='$(srcdir)' \
    SOURCE_FLAGS='-std=c11 -Wall -Wno-unused-but-set-variable $(WERROR) -D_XOPEN_SOURCE=700 -I. -I$(srcdir)/src -Isrc' \
    CORE_SOURCES='$(libcore_la_SOURCES) $(nodist_libcore_la_SOURCES) $(src_lsp_liblsp_la_SOURCES)'

standalone: $(generated_sources)
	+@$(run_standalone) -f $(srcdir)/src/packaging/program.mk COMMAND_SOURCES='$(ptx_tidy_SOURCES)'

.PHONY: standalone

# The manual keeps its layout, so that the links between its pages hold.
list_manual = cd $(srcdir) && find CHANGELOG.md LICENSE README.md docs examples -type f ! -name '*.pyc'

install-data-local:
	@for page in $$($(list_manual)); do \
	    $(MKDIR_P) "$(DESTDIR)$(docdir)/$$(dirname $$page)" && \
	    $(INSTALL_DATA) $(srcdir)/$$page "$(DESTDIR)$(docdir)/$$page" || exit; \
	done

uninstall-local:
	@for page in $$($(list_manual)); do rm -f "$(DESTDIR)$(docdir)/$$page"; done
