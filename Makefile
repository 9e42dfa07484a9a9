# make setup verify   install what is missing, then run and check the sample suite
# make verify MANIFEST=suite.yaml OUTPUTS=run GOLDEN=golden   check your own run
# make install PREFIX=~/.local   install the program and the library
# make setup test     run the tests

VERSION := 1.0.0
BUILD ?= build
RESULTS ?= results
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PROGRAM := $(BUILD)/simverify

.PHONY: all setup verify clean FORCE
.DELETE_ON_ERROR:
all: $(PROGRAM)

# Everything that compiles waits for `setup` when both are asked for, even under -j.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

setup:
	@scripts/setup.sh $(filter test bench lint,$(MAKECMDGOALS))

include make/compile.mk
include benchmarks/samples/samples.mk
include make/capture.mk
include make/install.mk
include make/develop.mk

# A word for the shell, whatever it holds.
quote = '$(subst ','\'',$(1))'
option = $(if $(2),$(1) $(call quote,$(2)))

ifeq ($(MANIFEST),)
verify: $(PROGRAM) $(if $(OUTPUTS),,samples-run)
	@$(PROGRAM) verify benchmarks/samples/manifest.yaml --results $(call quote,$(RESULTS)) \
		--outputs $(call quote,$(or $(OUTPUTS),$(RESULTS)/samples)) \
		--golden $(call quote,$(or $(GOLDEN),golden)) $(VERIFY_FLAGS)
else
verify: $(PROGRAM)
	@$(PROGRAM) verify $(call quote,$(MANIFEST)) --results $(call quote,$(RESULTS)) \
		$(call option,--outputs,$(OUTPUTS)) $(call option,--golden,$(GOLDEN)) $(VERIFY_FLAGS)
endif

clean:
	rm -rf $(BUILD)
