# Gives a benchmark suite's Makefile a `verify` target:
#
#     include $(shell pkg-config --variable=makefragment simverify)
#
# MANIFEST names the manifest; OUTPUTS, GOLDEN and RESULTS the folders; VERIFY_FLAGS further options.
# Add `verify: run` to run the suite first. The Makefile's default goal stays as it was.

simverify_goal := $(.DEFAULT_GOAL)
simverify_quote = '$(subst ','\'',$(1))'
simverify_option = $(if $(2),$(1) $(call simverify_quote,$(2)))

SIMVERIFY ?= @PROGRAM@
MANIFEST ?= simverify.yaml

.PHONY: verify
verify:
	@$(call simverify_quote,$(SIMVERIFY)) verify $(call simverify_quote,$(MANIFEST)) \
		$(call simverify_option,--outputs,$(OUTPUTS)) $(call simverify_option,--golden,$(GOLDEN)) \
		$(call simverify_option,--results,$(RESULTS)) $(VERIFY_FLAGS)

.DEFAULT_GOAL := $(simverify_goal)
